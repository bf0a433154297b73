"""The study on disk and in git: finding it, reading it and changing it safely."""
