"""What chapters there are, and with which parameters."""
