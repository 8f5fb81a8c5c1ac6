"""Container images: who builds and pushes them, and who runs them."""
