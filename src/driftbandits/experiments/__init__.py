"""Runs, their store, and the grids of the papers."""
