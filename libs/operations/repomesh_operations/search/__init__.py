"""Find code by words. Only `operation` and `model` may be imported at start-up."""
