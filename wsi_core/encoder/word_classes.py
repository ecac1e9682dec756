"""The word classes that a tuned encoder tells apart, by their Universal Dependencies tags."""

WORD_CLASSES = {
    "NOUN": "noun",
    "VERB": "verb",
    "ADJ": "adjective",
    "ADV": "adverb",
    "PROPN": "proper noun",
    "X": "other",
}
NAME = WORD_CLASSES["PROPN"]
NOUN_INDEX, VERB_INDEX, NAME_INDEX = map(list(WORD_CLASSES).index, ("NOUN", "VERB", "PROPN"))
