"""What a name means, found by following imports, namespaces and declared types."""
