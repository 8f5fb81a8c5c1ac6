"""Manifests that are programs. Their declarations are read, and none is ever run."""
