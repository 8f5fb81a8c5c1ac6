"""Routes, topics and tables, and the places at their two ends."""
