"""The graph as coding agents read it: active neighbours, a prompt block and a plan's order."""
