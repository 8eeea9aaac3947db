"""Kernels, and the execution and reuse of chapters."""
