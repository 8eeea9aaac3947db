"""Paper 2: an audience that follows the clicks."""
