"""From a fetched file to the text that a reader sees, with a module for each format."""
