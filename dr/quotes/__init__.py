"""Is a quote in its source? Typography is forgiven; anything that can change the meaning is not."""
