"""Measured attention, read into curves."""
