"""The web pages for guests and the keeper.

`service`, `desk`, `view` and `line` run at the table. `server` and the pages run in a process of their own.
"""
