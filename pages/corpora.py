"""Build a model from your own files, and switch between models."""

import streamlit as st

from pages.library.builds import show_builds
from pages.library.form import show_form
from pages.library.model_card import show_model
from pages.shared.feedback import showing_errors
from pages.shared.models import model_folders, read_only, served_folder
from wsi_core.library.jobs import jobs
from wsi_core.library.models import Listing, list_models

st.title("Corpora")
if read_only():
    st.caption("This model is shared with you. To build your own, install Sense Explorer.")
    with st.container(width=640):
        show_model(Listing.of(served_folder()))
else:
    st.caption("Build a model from your own texts. They never leave this computer.")
    models = list_models(model_folders().values())
    left, right = st.columns([3, 2], gap="large")
    with right:
        builds = st.container(key="builds")
        st.subheader("Your models")
        for listing in models:
            with showing_errors():
                show_model(listing)
        with builds:
            show_builds(jobs())
    with left, showing_errors():
        st.subheader("New model")
        show_form(models)
