"""Sense Explorer's app: the navigation, and what all pages share. Start it with `wsi`."""

import gc
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from threading import Thread

import streamlit as st
from streamlit import net_util

from pages.shared.feedback import show_error, showing_errors
from pages.shared.models import model_picker, open_model, served_folder
from pages.shared.scripts import SCRIPTS, preload
from pages.shared.starters import starter_words
from pages.word.previews import PREVIEWS
from pages.word.session import ACTIONS, ACTIVITY
from wsi_core.errors import WsiError
from wsi_core.figures.explorer import every_cut
from wsi_core.storage.home import ASSETS

COLLECT_SECONDS = 20
PAGES = {
    "senses": "Senses",
    "topics": "Topics",
    "discover": "Discover",
    "tag": "Tag text",
    "boundaries": "Decision boundaries",
    "classifier": "Classifier",
    "dictionary": "Dictionary",
    "inventory": "Inventory",
    "corpora": "Corpora",
}

# When a page of another origin knocks, Streamlit asks an outside service for our own address.
vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)


def main() -> None:
    logo = (ASSETS / "logo.svg").read_text("utf-8")
    pages = [
        st.Page(f"pages/{name}.py", title=title, default=name == "senses")
        for name, title in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    st.set_page_config(f"{page.title} · Sense Explorer", logo, layout="wide")
    st.logo(logo, size="large")
    st.html(ASSETS / "app.css")
    model_picker()
    with st.container(key="preload"):
        if page.title == PAGES["senses"]:
            preload("explorer")
    if warming.is_alive():
        with st.spinner("Opening the model"):
            warming.join()
    with showing_errors():
        page.run()


def warm_up() -> None:
    """Do what the first page needs while the browser is still loading."""
    with suppress(WsiError):  # the page will say what is wrong
        model = open_model(served_folder())
        every_cut(model.induce(starter_words(model)[0], sample=True))


def collect_garbage() -> None:
    """Streamlit's own collection, after every click, is switched off for the time it takes."""
    while True:
        time.sleep(COLLECT_SECONDS)
        gc.collect()


warming = Thread(target=warm_up, daemon=True)


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    warming.start()
    Thread(target=collect_garbage, daemon=True).start()
    yield


app = st.App(
    main,
    routes=[SCRIPTS, ACTIONS, ACTIVITY, PREVIEWS],
    lifespan=lifespan,
    on_script_error=show_error,
)

if __name__ == "__main__":
    main()
