"""The word classes that a tuned encoder tells apart, by their Universal Dependencies tags."""

WORD_CLASSES = {
    "NOUN": "noun",
    "VERB": "verb",
    "ADJ": "adjective",
    "ADV": "adverb",
    "PROPN": "proper noun",
    "X": "other",
}
