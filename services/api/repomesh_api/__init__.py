"""The HTTP face of the operations: authenticate, call one, shape the reply."""
