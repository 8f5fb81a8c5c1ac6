"""The repositories of an organisation."""
