"""From documents to indexed text: tokens, lemmas, the vocabulary and a word's mentions."""
