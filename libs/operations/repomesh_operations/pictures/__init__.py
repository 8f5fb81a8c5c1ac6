"""The graph as pictures, laid out once for the dashboard and the exported files."""
