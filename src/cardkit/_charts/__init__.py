"""Strategy charts: their data model, parser and SVG renderer."""
