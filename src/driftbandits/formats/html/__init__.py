"""The report as a site."""
