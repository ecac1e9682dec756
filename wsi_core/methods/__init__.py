"""The ways from a word's mentions to its tree, and the stored model that applies them."""
