"""The resolver's pure core: from a question and the facts that it looks up, to links."""
