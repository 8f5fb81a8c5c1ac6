"""The dashboard: its files, and how a browser signs in."""
