"""Context packs: what an agent needs for one piece of work, inside a byte budget."""
