"""A figure with sliders, every position of which is computed beforehand."""
