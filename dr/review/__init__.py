"""What changed between two versions of a study, and how a reviewer is told."""
