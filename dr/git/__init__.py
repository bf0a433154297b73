"""Repositories, and the one runner of git."""
