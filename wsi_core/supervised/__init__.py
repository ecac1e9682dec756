"""Learning a word's senses from labelled lines."""
