"""What a reader's class goes through, so that its machine code gives Python's result."""
