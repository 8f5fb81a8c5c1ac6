"""Readers of package manifests: what a repository publishes and what it requires."""
