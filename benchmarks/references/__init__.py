"""Cross-repo references, held against tools that know each language."""
