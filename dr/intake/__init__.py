"""From what hosts and people hand over to valid items."""
