"""Commands that look back, prove, and keep the store."""
