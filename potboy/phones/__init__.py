"""The web pages for guests and the keeper.

`host` runs in the table's process and `server` in its own. The modules beside them are what the two agree on.
"""
