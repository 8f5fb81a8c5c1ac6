"""The code graph: each file's symbols and edges, as stored and as traversed."""
