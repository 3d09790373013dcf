"""One module for each task, with a function `compare`."""
