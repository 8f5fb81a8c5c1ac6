"""Rules for the models of object-relational and document mappers."""

from repomesh_scanner.frameworks.entities.mappers import RULES

__all__ = ["RULES"]
