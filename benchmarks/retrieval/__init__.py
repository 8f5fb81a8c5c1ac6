"""How well a task in words finds the files that its commit changed."""
