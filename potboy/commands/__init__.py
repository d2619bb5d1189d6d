"""One module a command, imported only when it is run, so that `read` needs nothing but numpy and OpenCV."""
