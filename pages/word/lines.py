"""The concordance."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
import streamlit as st

from pages.shared.charts import download_numbers
from pages.word.session import Session
from pages.word.view import View
from wsi_core.figures.leaves import describe_leaves
from wsi_core.inventory.editor import Retagging
from wsi_core.inventory.entry import number_of
from wsi_core.inventory.kept import KeptCut
from wsi_core.model import Model
from wsi_core.senses.concordance import ORDERS, concordance_rows, select_lines
from wsi_core.senses.cut import Cut
from wsi_core.senses.usage import written_forms

PAGE = 20
_MOST_FORMS = 40


def show_lines(
    session: Session,
    model: Model,
    cut: Cut,
    view: View,
    among: np.ndarray | None = None,
    title: str = "",
) -> None:
    """All the word's lines, or those `among` some that another panel chose."""
    retagging = session.retagging
    if retagging and not (cut.kept and retagging.cut.induction.mentions is cut.induction.mentions):
        retagging = None
    scene, lines = lines_scene(model, cut, view, among, title, retagging)
    session.lines = lines
    with st.container(gap=None):
        session.mount("concordance", scene)
        download_numbers(
            lambda: concordance_rows(
                cut, model.corpus, cut.induction.mentions[lines], cut.line_senses[lines]
            ),
            f"{cut.word}-lines{'-sample' * cut.induction.is_sample}",
            key="line_numbers",
            label="These lines (CSV)",
        )


def lines_scene(
    model: Model,
    cut: Cut,
    view: View,
    among: np.ndarray | None = None,
    title: str = "",
    retagging: Retagging | None = None,
) -> tuple[dict[str, Any], np.ndarray]:
    """One page of lines for the browser, and all the lines that the filters pass."""
    subsets = {"": "All lines", "doubtful": "Least certain"}
    if cut.kept:
        subsets |= {"labelled": "Labelled by you", "starred": "Starred"}
    if retagging:
        subsets["changed"] = "Changed by teaching"
    only = view.only if view.only in subsets and among is None else ""
    if only:
        among = _subset(model, cut, only, retagging)

    query, corpus = view.lines, model.corpus
    numbers = cut.numbers(cut.line_senses)
    lines = any_sense = select_lines(cut, corpus, replace(query, sense=None), among)
    if query.sense is not None:
        lines = lines[numbers[lines] == query.sense]
    pages = max(1, -(-len(lines) // PAGE))
    page = min(view.page or 1, pages)
    shown = lines[(page - 1) * PAGE : page * PAGE]
    if query.order == "typical" and among is None:
        shown = shown[np.argsort(cut.line_senses[shown] % (len(cut) + 1), kind="stable")]

    counts = np.bincount(numbers[any_sense], minlength=1 + max(sense.number for sense in cut))
    leaves = describe_leaves(cut.induction)[view.leaf :] if view.leaf is not None else []
    scene = {
        "word": cut.word,
        "view": asdict(view) | {"order": query.order, "only": only, "page": page},
        "title": title,
        "provisional": cut.provisional,
        "orders": ORDERS,
        "subsets": {"": "These lines"} if title else subsets,
        "forms": list(written_forms(cut.induction.mentions).items())[:_MOST_FORMS],
        "leaf": ", ".join(leaves[0].words[:3]) if leaves else None,
        "pattern": _pattern(cut, view.pattern),
        "rules": [replace(rule, sense=cut.entry.heir(rule.sense)) for rule in cut.entry.rules]
        if isinstance(cut, KeptCut)
        else [],
        "senses": [
            {"id": s.id, "number": s.number, "label": s.label, "count": counts[s.number]}
            for s in cut
        ],
        "senseless": counts[0],
        "total": len(lines),
        "inCorpus": len(cut.induction.mentions),
        "first": (page - 1) * PAGE + 1,
        "pages": pages,
        "lines": _rows(model, cut, shown, retagging if only == "changed" else None),
        "labelled": int(cut.labelled.sum()) if isinstance(cut, KeptCut) else 0,
        "untaught": isinstance(cut, KeptCut) and cut.has_untaught_labels,
        "moves": retagging.moves if retagging and only == "changed" else None,
    }
    return scene, lines


def _pattern(cut: Cut, key: str) -> dict[str, Any] | None:
    """The one that the lines are filtered by. Only one that a sense lists can be made a rule."""
    listed = next((p for sense in cut for p in sense.patterns if p.key == key), None)
    text = (
        listed.text if listed else key.replace("_", cut.induction.headword.text).replace("\t", " ")
    )
    return {"key": key, "text": text, "isListed": bool(listed)} if key else None


def _subset(model: Model, cut: Cut, only: str, retagging: Retagging | None) -> np.ndarray:
    if only == "changed" and retagging:
        return np.array(retagging.lines, int)
    if only != "doubtful" and isinstance(cut, KeptCut):
        return np.flatnonzero(cut.starred if only == "starred" else cut.labelled)
    return np.array(model.edit(cut).least_certain(5 * PAGE), int)


def _rows(
    model: Model, cut: Cut, lines: np.ndarray, retagging: Retagging | None
) -> list[dict[str, Any]]:
    mentions, corpus = cut.induction.mentions[lines], model.corpus
    documents = corpus.document_of(mentions.positions).tolist()
    numbers = cut.numbers(cut.line_senses[lines]).tolist()
    before = dict(zip(retagging.lines, retagging.before, strict=True)) if retagging else {}
    return [
        {
            "line": line,
            "sense": number,
            "was": number_of(before[line] or "#0") if before else None,
            "parts": paragraph.parts,
            "copies": copies,
            "source": corpus.source(document),
            "metadata": corpus.metadata(document),
            "labelled": isinstance(cut, KeptCut) and cut.labelled[line],
            "starred": isinstance(cut, KeptCut) and cut.starred[line],
        }
        for line, number, paragraph, document, copies in zip(
            lines.tolist(),
            numbers,
            mentions.paragraphs(),
            documents,
            mentions.copies.tolist(),
            strict=True,
        )
    ]
