"""Ends of messages that are known by the words around a name, whatever the library.

`gate` picks the components and files. `sites`, `events` and `tags` read one file, and `settling`
weighs a component's findings against each other and against those of the rules.
"""
