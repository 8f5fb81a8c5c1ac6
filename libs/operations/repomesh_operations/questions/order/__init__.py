"""In which order to release packages."""
