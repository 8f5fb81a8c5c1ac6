"""What a change would break, judged before it is merged."""
