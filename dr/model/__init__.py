"""A study as data: what its files hold, its states and its problems."""
