"""Questions about symbols: calls, exports, imports against manifests, and the typed graph."""
