"""What a file's bare text says about the services that it calls, whatever the library.

A lead is an address, a setting's name, a service's name, a path or a client's method. It needs no
grammar and no evaluator, and the resolver follows it only where the rules linked nothing.
"""
