"""Language models that give a word in its line a vector."""
