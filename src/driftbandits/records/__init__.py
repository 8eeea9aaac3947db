"""What a chapter records in its outputs. The kit writes it, and an edition reads it."""
