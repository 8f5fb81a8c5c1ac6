"""Python's manifests: requirements files, pyproject.toml, Pipfile, setup.cfg and setup.py."""
