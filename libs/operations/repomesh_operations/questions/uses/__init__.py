"""Who is on which version of a package."""
