"""Events and views, put into sentences in each language."""
