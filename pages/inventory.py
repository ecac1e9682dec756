"""Review the kept senses, export them, and import earlier work."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from pages.shared.feedback import progress_bar, showing_errors, warn
from pages.shared.models import current_model, read_only
from pages.shared.starters import starter_words
from pages.shared.text import open_word, plain
from wsi_core.errors import WsiError
from wsi_core.exports.backup import import_entries, import_json
from wsi_core.exports.exporting import Selection, export
from wsi_core.exports.formats import FORMATS
from wsi_core.exports.report import entry_html
from wsi_core.figures.tables import file_name
from wsi_core.inventory.entry import Entry
from wsi_core.inventory.recording import record, refresh
from wsi_core.inventory.store import Inventory, inventories
from wsi_core.model import Model
from wsi_core.progress import tracked
from wsi_core.reading.labels import word_list

KEPT, LIST, ALL = "Kept words", "A word list", "Whole vocabulary"
_QUICK_WORDS = 20  # more are exported only on request
_SHARED_WORDS = 200  # the most that a visitor may list
_SHOWN_NOTICES = 20


def choose_inventory(model: Model | None) -> Inventory | None:
    """The model's own, unless the person opens one whose model is gone."""
    own = model.inventory if model else None
    own_id = own and own.stored_id()
    others = {
        str(other.id): other
        for other in ([] if read_only() else inventories())
        if other.id != own_id and not (model and other.has_model) and other.words()
    }
    if not others:
        return own
    choices = ({"own": own} if own else {}) | others
    key = st.selectbox(
        "Inventory",
        choices,
        format_func=lambda key: choices[key].name + ("" if key == "own" else " (model is gone)"),
        key="inventory",
        width=320,
    )
    return choices[key]


@st.cache_resource(max_entries=5000, show_spinner=False)
def carried_over(
    folder: str, model_id: str, word: str, revision: int, _model: Model
) -> Entry | None:
    entry = _model.inventory.state(word).entry
    return entry and refresh(_model, entry)


def current_entries(inventory: Inventory, model: Model | None) -> list[Entry]:
    """The kept words. Those last saved before a rebuild are matched to the new model first."""
    words, entries = inventory.words(), []
    with progress_bar() as progress:
        for state in tracked(inventory.states(words), len(words), "Carrying edits over", progress):
            entry = state.entry
            if entry and model and not entry.tree.startswith(model.id):
                entry = carried_over(inventory.folder, model.id, entry.word, state.revision, model)
            entries += [entry] if entry else []
    return entries


def choose_row(words: Sequence[str]) -> None:
    for row, _ in st.session_state["kept_table"].selection.cells:
        st.query_params["entry"] = words[row]


def show_table(entries: Sequence[Entry]) -> None:
    senses = sum(len(entry.senses) for entry in entries)
    defined = sum(bool(sense.definition) for entry in entries for sense in entry.senses)
    counts = f"Kept words: {len(entries):,}. Senses: {senses:,}, of which defined: {defined:,}."
    st.caption(f"{counts} Click a word to read it.")
    rows = [
        {
            "Word": entry.word,
            "Senses": len(entry.senses),
            "Labels": " | ".join(sense.label for sense in entry.senses),
            "Defined": sum(bool(sense.definition) for sense in entry.senses),
            "Linked": sum(bool(sense.links) for sense in entry.senses),
            "Labelled lines": len(entry.labels),
        }
        for entry in entries
    ]
    st.dataframe(
        rows,
        key="kept_table",
        column_config={"Labels": st.column_config.TextColumn(width="medium")},
        on_select=partial(choose_row, [entry.word for entry in entries]),
        selection_mode="single-cell",
    )
    warn([notice for entry in entries for notice in entry.notices], _SHOWN_NOTICES)


def keep(model: Model, word: str) -> None:
    model.edit(word).keep()


def remove(inventory: Inventory, word: str) -> None:
    """The word stays chosen, so that a second click finds no other word's button in its place."""
    inventory.unkeep(word)
    st.query_params["entry"] = word


def take_up(model: Model, inventory: Inventory) -> None:
    st.session_state.update(imported=import_entries(model, inventory.entries()), inventory="own")


def show_entry(inventory: Inventory, model: Model | None, entry: Entry, *, kept: bool) -> None:
    with st.container(horizontal=True):
        if model and st.button("Open on the Senses page", icon=":material/edit:"):
            open_word(entry.word)
        if kept and not read_only():
            key, args = f"remove_{entry.word}", (inventory, entry.word)
            st.button("Remove", key=key, icon=":material/delete:", on_click=remove, args=args)
        elif model and not read_only():
            st.button("Keep these senses", type="primary", on_click=keep, args=[model, entry.word])
    with st.container(border=True):
        st.html(entry_html(entry, inventory.about["language"]))


def show_removed(inventory: Inventory) -> None:
    if read_only() or not (words := inventory.words(kept=False)):
        return
    with st.expander(f"Removed words ({len(words):,})"):
        word = st.selectbox("Each comes back with all its edits.", words)
        st.button("Bring back", on_click=inventory.bring_back, args=[word])


def choose_words(model: Model | None, kept: int) -> tuple[Selection, int]:
    """What to export, and how many words that is."""
    if not model:
        return Selection(), kept
    scopes = [KEPT] * bool(kept) + [LIST] + [ALL] * (not read_only())
    scope = st.radio("Words", scopes, horizontal=True, key=f"scope_{bool(kept)}")
    if scope == KEPT:
        return Selection(), kept
    words = None
    if scope == LIST:
        typed = st.text_area(
            "With commas or line breaks between them", ", ".join(starter_words(model)), height=68
        )
        words = list(dict.fromkeys(word_list(typed.replace("\n", ","))))
        if read_only() and len(words) > _SHARED_WORDS:
            raise WsiError(f"A shared app exports up to {_SHARED_WORDS} words. List fewer.")
    k = st.number_input("Senses a word", 1, 50, None, placeholder="As kept, or else as suggested")
    count = len(model.vocabulary.by_frequency) if words is None else len(words)
    return Selection(words, scope == ALL, k), count


def show_export(inventory: Inventory, model: Model | None, entries: Sequence[Entry]) -> None:
    st.subheader("Export")
    name = st.selectbox("Format", FORMATS, format_func=lambda name: FORMATS[name].title)
    kind, source = FORMATS[name], model or inventory
    st.caption(kind.purpose)
    selection, count = choose_words(model, len(entries))
    if selection.vocabulary and kind.needs == "lines":
        raise WsiError(
            "Every line of every word is too much for a download. List some words, or choose "
            "another format."
        )
    stem = file_name(f"{inventory.name}-{name if name != kind.suffix else 'senses'}", kind.suffix)
    download = partial(st.download_button, on_click="ignore", icon=":material/download:")

    is_quick = count <= _QUICK_WORDS and kind.needs != "lines"
    if not (is_quick or st.button("Prepare the file", type="primary")):
        return
    with progress_bar() as progress:
        done = export(source, name, None, selection, progress=progress)
    known = {notice for entry in entries for notice in entry.notices}
    warn([notice for notice in done.notices if notice not in known], _SHOWN_NOTICES)
    with st.container(horizontal=True, vertical_alignment="center"):
        download("Download", done.data, stem, kind.mime, type="primary")
        if not kind.says_about:
            about = done.about.to_json(), f"{stem}.about.json", "application/json"
            download("Model and settings", *about, type="tertiary")
        st.caption(done.summary)


def show_import(model: Model) -> None:
    turn = st.session_state.get("imports", 0)
    done = st.session_state.pop("imported", None)
    with st.expander("Import a JSON backup", expanded=bool(done)):
        if done:
            st.success(plain(done.summary))
        label = plain(f"Its words are kept under {model.name}.")
        if file := st.file_uploader(label, "json", key=f"import_{turn}"):
            with showing_errors(), progress_bar() as progress:
                done = import_json(model, file.getvalue(), file.name, progress)
                st.session_state.update(imported=done, imports=turn + 1)
                st.rerun()


def main() -> None:
    st.title("Inventory")
    opened = None
    with showing_errors():  # the work must stay within reach when its model is damaged
        opened = current_model()
    if not (inventory := choose_inventory(opened)):
        return
    model = opened if inventory.id is None else None
    entries = current_entries(inventory, model)
    left, right = st.columns([5, 6], gap="large")
    with left:
        if not model:
            st.info("These words are as last saved. To edit them, take them up in a model.")
        if opened and not model:
            label = plain(f"Take them up in {opened.name}")
            st.button(label, on_click=take_up, args=(opened, inventory))
        if entries:
            show_table(entries)
        elif model:
            st.info("No word is kept yet. Keep a cut on the Senses page, or start with this one.")
        with showing_errors():
            show_export(inventory, model, entries)
        show_removed(inventory)
        if model and not read_only():
            show_import(model)
    with right:
        word = st.query_params.get("entry", "")
        if word in inventory.words(kept=False) and not read_only():
            st.info(plain(f"{word} is removed from the inventory."))
            st.button(plain(f"Bring {word} back"), on_click=inventory.bring_back, args=[word])
            return
        chosen = [entry for entry in entries if entry.word == word]
        for entry in (chosen or entries)[:1]:
            show_entry(inventory, model, refresh(model, entry) if model else entry, kept=True)
        if model and not entries:
            example = record(model, model.senses(starter_words(model)[0], sample=True))
            show_entry(inventory, model, example, kept=False)


main()
