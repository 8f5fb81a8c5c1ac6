"""Move facts and decisions between stores."""
