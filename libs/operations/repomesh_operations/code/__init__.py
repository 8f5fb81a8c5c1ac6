"""The code graph as operations see it: loading it, naming its symbols, and crossing repos."""
