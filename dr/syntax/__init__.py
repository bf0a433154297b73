"""How things are written: encodings, YAML, tables, values, addresses, sentences and saved text."""
