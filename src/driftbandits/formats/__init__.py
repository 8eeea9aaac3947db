"""An edition as files. Nothing here runs a chapter."""
