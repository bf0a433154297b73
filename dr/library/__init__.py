"""The library of saved sources: searching and reading them."""
