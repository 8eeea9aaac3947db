"""A build's sources/: what a referee needs to run it again."""
