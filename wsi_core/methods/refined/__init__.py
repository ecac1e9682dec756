"""The default method: a word's topics move to where its mentions are, and merge by likeness."""
