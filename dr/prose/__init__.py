"""A host's findings: their Markdown, their statements and the figures in them."""
