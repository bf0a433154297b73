"""What a study's data means. Nothing here reads or writes a file."""
