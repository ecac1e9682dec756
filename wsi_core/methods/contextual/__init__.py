"""Senses from a language model's view of each mention."""
