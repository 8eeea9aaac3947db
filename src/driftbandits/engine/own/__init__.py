"""Loading a reader's code afresh for each run, and checking what it answers."""
