"""What an operation is, who calls it, and how it fails."""
