"""Policies and worlds by name, races between them, and the class contest."""
