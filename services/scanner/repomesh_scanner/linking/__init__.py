"""Link a repository's files to each other, and redo only what a change can reach."""
