"""Source code to symbols and edges. One engine; a language is its queries and import rules.

`reading` turns one file's bytes into definitions and name expressions, `resolving` finds what
those names mean in the repository, and `link` states the result as facts and a stored value.
Other readers ask their questions through `lookup`.
"""
