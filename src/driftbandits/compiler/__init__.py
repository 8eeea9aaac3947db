"""Run a loop over plain Python objects as machine code. See docs/architecture.md."""
