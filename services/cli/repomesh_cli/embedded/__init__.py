"""The private PostgreSQL that a command runs when no database is configured."""
