"""Keep the registry in step with git hosts, and ask for the scans that their changes need."""
