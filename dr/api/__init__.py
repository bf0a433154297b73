"""The functions behind every command. Import them from `dr`."""
