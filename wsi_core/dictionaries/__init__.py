"""A person's own dictionary, set against a corpus."""
