"""The settings, names and ports in an application's own files and in config repositories."""
