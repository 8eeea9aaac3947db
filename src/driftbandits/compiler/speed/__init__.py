"""What makes machine code, or compiling it, faster."""
