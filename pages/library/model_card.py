"""One model in the list: what it holds, and what can be done with it."""

from collections import defaultdict

import streamlit as st

from pages.library.wording import disk_size, rough_words
from pages.shared.charts import download_numbers
from pages.shared.feedback import showing_errors
from pages.shared.models import choose_model, close_model, model_folders, open_model, read_only
from pages.shared.text import message, plain
from wsi_core.library.jobs import jobs
from wsi_core.library.models import LONGEST_NAME, Listing, delete_model, rename_model
from wsi_core.model import Model
from wsi_core.reading.report import as_sentence, counted, findings, grouped, losses_in

_SHOWN_ROWS = 200


def explore(name: str) -> None:
    choose_model(name)
    st.switch_page("pages/senses.py")


def show_model(listing: Listing) -> None:
    name = listing.name
    is_current = name == st.session_state.get("model")
    with st.container(border=True, gap="xsmall", key=f"listing_{name}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            badge = " :blue-badge[In use]" if is_current else ""
            st.markdown(f"**{plain(name)}**{badge}", width="stretch")
            if not listing.problem and st.button("Explore", key=f"explore_{name}"):
                explore(name)
        if listing.problem:
            st.warning(plain("This model cannot be opened." if read_only() else listing.problem))
        else:
            st.caption(plain(_summary(listing)))
        if not read_only():
            _show_actions(listing)


def _summary(listing: Listing) -> str:
    parts = [
        listing.language and listing.language.name,
        rough_words(listing.words),
        counted(listing.documents, "document"),
        listing.base and f"topics of {listing.base}",
        disk_size(listing.size),
        listing.is_own and listing.built and f"built {listing.built:%Y-%m-%d}",
    ]
    return " · ".join(part for part in parts if part)


def _show_actions(listing: Listing) -> None:
    actions = [] if listing.problem else [("Report", "description", _report)]
    if listing.is_own:
        actions += [("Rename", "edit", _rename), ("Delete", "delete", _delete)]
    with st.container(horizontal=True, gap="medium"):
        for label, icon, dialog in actions:
            key = f"{label.lower()}_{listing.name}"
            if st.button(label, key=key, icon=f":material/{icon}:", type="tertiary"):
                with showing_errors():
                    dialog(listing)


def show_report(model: Model, *, key: str) -> None:
    """What a build read, what it skipped or left out, and why."""
    info = model.info()
    amounts = f"{counted(info['documents'], 'document')} and {counted(info['tokens'], 'word')}"
    learned = (
        f"Read as {model.vocabulary.language.name}, with {info['vocabulary']:,} different words "
        f"to explore and {info['topics']} topics."
    )
    if not model.provenance.is_at_hand:
        st.markdown(plain(f"Built from {amounts}. {learned}"))
        st.caption(plain(model.provenance.credit))
        return
    report = model.report()
    st.markdown(plain(f"{counted(len(report['read']), 'file')} gave {amounts}. {learned}"))
    if found := findings(report, info["documents"]):
        st.markdown(plain(" ".join(found)))
    for notice in report["notices"]:
        st.info(message(notice))
    skipped = [
        {"File": row["file"], "Why it was skipped": row["reason"].removeprefix(row["file"] + ": ")}
        for row in report["skipped"]
    ]
    _show_files(f"Skipped {counted(len(skipped), 'file')}.", skipped)
    notes = defaultdict(list)
    for file, loss in losses_in(report):
        notes[file].append(loss)
    _show_files(
        f"Something was left out or assumed in {counted(len(notes), 'file')}.",
        [{"File": files, "Note": as_sentence(loss)} for files, loss in grouped(losses_in(report))],
    )
    rows = [
        {"File": name, "Why it was skipped": "", "Note": " ".join(map(as_sentence, notes[name]))}
        for name in report["read"]
    ] + [row | {"Note": ""} for row in skipped]
    download_numbers(rows, f"{model.name}-files", key=f"{key}_files", label="List of files")


def _show_files(headline: str, rows: list[dict[str, str]]) -> None:
    if rows:
        st.warning(headline, icon=":material/warning:")
        with st.container(height=320 if len(rows) > 5 else "content", border=False):
            st.table([{k: message(v) for k, v in row.items()} for row in rows[:_SHOWN_ROWS]])


@st.dialog("What was read", width="medium")
def _report(listing: Listing) -> None:
    show_report(open_model(listing.folder), key="report")


def _let_go(listing: Listing) -> None:
    close_model(listing.folder)
    for job in jobs():
        if job.name == listing.name and job.status().state == "done":
            job.dismiss()


@st.dialog("Rename a model")
def _rename(listing: Listing) -> None:
    with st.form("rename", border=False):
        typed = st.text_input("New name", listing.name, max_chars=LONGEST_NAME)
        st.caption("The senses that you kept will follow.")
        if st.form_submit_button("Rename it", type="primary"):
            with showing_errors():
                _let_go(listing)
                renamed = rename_model(listing, typed, model_folders())
                if st.session_state.get("model") == listing.name:
                    choose_model(renamed.name)
                st.rerun()


@st.dialog("Delete this model?")
def _delete(listing: Listing) -> None:
    st.markdown(
        f"**{plain(listing.name)}** and its copy of the texts will be deleted for good. "
        "Your own files stay, and so do the senses that you kept, on the Inventory page."
    )
    with st.container(horizontal=True):
        confirmed, declined = st.button("Delete it", type="primary"), st.button("Keep it")
    with showing_errors():
        if confirmed:
            _let_go(listing)
            delete_model(listing)
        if confirmed or declined:
            st.rerun()
