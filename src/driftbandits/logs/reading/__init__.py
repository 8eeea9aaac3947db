"""A click log, as people save it, read into counts."""
