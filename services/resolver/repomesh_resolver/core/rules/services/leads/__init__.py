"""Follow what a file's bare text suggests, where the rules linked nothing."""
