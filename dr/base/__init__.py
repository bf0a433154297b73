"""What every layer needs: errors, limits, text, shipped files and progress."""
