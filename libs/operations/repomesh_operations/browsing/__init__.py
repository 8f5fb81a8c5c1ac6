"""What the dashboard reads beside the questions."""
