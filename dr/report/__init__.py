"""One model of the report, and a renderer for each format."""
