"""Senses across periods, genres and corpora, and the words that are worth a look."""
