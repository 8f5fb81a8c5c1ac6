"""Frameworks as data: rules that say which code provides or uses which key.

`rules` is the vocabulary, `selectors` says where a rule's values are, `matching` applies rules to
one file, and `placing` gathers a repository's findings. `catalog` lists the rules.
"""
