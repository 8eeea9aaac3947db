"""A cell that a reader edits and races in the page. It runs there, with NumPy but no numba or SciPy."""
