"""Executed notebooks as typed records."""
