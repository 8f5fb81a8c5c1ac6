"""Who may call: organisations, teams, members and tokens."""
