"""The words worth a look: the most polysemous, those whose senses shift, and the key words."""

import streamlit as st

from pages.rankings.key_words import show_key_words
from pages.rankings.polysemous import show_polysemy
from pages.rankings.shifting import show_shifts
from pages.shared.feedback import showing_errors
from pages.shared.models import current_model

TABS = {
    "Most polysemous": show_polysemy,
    "Shifting senses": show_shifts,
    "Key words and terms": show_key_words,
}

model = current_model()
st.title("Discover")
tabs = st.tabs(list(TABS), key="view", on_change="rerun", bind="query-params")
for tab, show in zip(tabs, TABS.values(), strict=True):
    if tab.open:
        with tab, showing_errors():
            show(model)
