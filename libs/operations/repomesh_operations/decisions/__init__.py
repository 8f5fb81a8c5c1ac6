"""What people decide about edges: declarations, consent and vetoes."""
