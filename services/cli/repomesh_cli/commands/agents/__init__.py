"""Commands that serve coding agents."""
