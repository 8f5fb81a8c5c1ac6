"""Facts to links, edges and suggestions. Sees the organisation and reads no source file."""
