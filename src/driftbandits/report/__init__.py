"""Parameters, figures, claims and the build of the report."""
