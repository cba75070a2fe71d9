"""General-purpose helpers: argument validation, optional dependencies, files and text output."""
