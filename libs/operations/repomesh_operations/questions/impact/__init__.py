"""What breaks if this changes, and who must be told."""
