"""Rules that point at statements which may not follow from their evidence. A reader has the last word."""
