"""A word's senses."""

import streamlit as st

from pages.shared.models import current_model
from pages.shared.text import plain

for sense in current_model().senses(st.text_input("Word", "bank", key="word", bind="query-params")):
    st.markdown(plain(f"{sense.id}: {sense.label}"))
