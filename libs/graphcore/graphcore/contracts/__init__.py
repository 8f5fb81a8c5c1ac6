"""Payload contracts: the shapes of declared types, and how a writer's differs from a reader's.

Types are read from stored symbols, so the scanner and a question about a shared package's type
use the same code, and neither parses a file for it.
"""
