"""Words to open on, so that no page starts as an empty form."""

import streamlit as st

from wsi_core.model import Model

# Only suggestions for the search box: their senses are found like those of any other word.
_FAMILIAR = {
    "en": "bank bass crane mouse cell spring plant organ pitch interest power order line field",
    "es": "banco planta sierra carta cabo",
}
_ENOUGH_MENTIONS = 100
_COUNT = 5


def starter_words(model: Model) -> list[str]:
    return _starter_words(model.id, model)


@st.cache_resource(max_entries=16, show_spinner=False)
def _starter_words(model_id: str, _model: Model) -> list[str]:
    """Familiar ambiguous words if the corpus is rich in them, then its own most frequent."""
    vocabulary = _model.vocabulary
    familiar = [
        word
        for word in _FAMILIAR.get(_model.language, "").split()
        if word in vocabulary.ids and vocabulary.counts[vocabulary.ids[word]] >= _ENOUGH_MENTIONS
    ]
    if len(familiar) >= _COUNT:
        return familiar[:_COUNT]
    words = list(dict.fromkeys(familiar + vocabulary.words(2 * _COUNT)))
    return sorted(words, key=lambda word: not seems_ambiguous(_model, word))[:_COUNT]


def seems_ambiguous(model: Model, word: str) -> bool:
    """By its subjects, which takes no encoder."""
    return model.tree_alone(model.headword(word), model.method("refined")).tree.suggested_k > 1
