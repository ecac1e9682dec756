"""The words whose senses stand apart most clearly."""

from html import escape

import streamlit as st

from pages.rankings.key_words import own_reference
from pages.shared.charts import download_numbers
from pages.shared.feedback import progress_bar
from pages.shared.growth import await_trees
from pages.shared.text import sense_badge, word_link
from wsi_core.comparing.keyness import Keyness
from wsi_core.comparing.polysemy import Polysemous, most_polysemous
from wsi_core.comparing.scouting import SCOUTED_WORDS, is_worth_scouting, scouted_trees
from wsi_core.figures.comparison import polysemy_rows
from wsi_core.model import Model
from wsi_core.senses.forest import Forest
from wsi_core.senses.palette import ink_on, sense_colour
from wsi_core.storage.home import ASSETS

_NAMED_SENSES = 4
_KEY = 1.5  # the keyness of a word that is typical of its corpus


def ranking_row(rank: int, word: Polysemous) -> str:
    cut = word.cut
    senses = sorted(cut, key=lambda sense: -sense.share)
    bar = "".join(
        f'<span style="flex:{sense.share:.3f};background:{(colour := sense_colour(sense.number))};'
        f'color:{ink_on(colour)}">{sense.number if sense.share > 0.06 else ""}</span>'
        for sense in senses
    )
    named = [
        f"{sense_badge(sense.number)} {escape(sense.label)} <small>{sense.share:.0%}</small>"
        for sense in senses[:_NAMED_SENSES]
    ] + [f"<small>and {cut.k - _NAMED_SENSES} more</small>"] * (cut.k > _NAMED_SENSES)
    labels = "".join(f'<span class="sense">{name}</span>' for name in named)
    return (
        f'<tr><td class="number">{rank}</td><td>{word_link(cut.word)}</td>'
        f'<td class="number">{word.clarity:.2f}</td><td class="number">{word.mentions:,}</td>'
        f'<td class="shares"><div class="bar">{bar}</div></td><td>{labels}</td></tr>'
    )


@st.cache_resource(max_entries=8, show_spinner=False)
def scouted(model_id: str) -> list[Forest]:
    """Empty until some tab has finished scouting."""
    return []


def show_ranking(model: Model, forest: Forest | None) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        least = st.selectbox(
            "Mentions, at least",
            [30, 100, 1000, 10_000],
            key="least",
            bind="query-params",
            width=160,
        )
        top = st.selectbox("Words", [50, 200, 500], key="top", bind="query-params", width=120)
        among, reference = None, model.provenance.is_at_hand and own_reference(model)
        if reference and st.toggle("Only key words", key="key_only", bind="query-params"):
            among = Keyness.of(model, reference).of_words >= _KEY
        found = most_polysemous(model, top, least, among=among, forest=forest)
        name = f"{model.name}-polysemous{'-first-look' * bool(forest)}"
        download_numbers(polysemy_rows(found), name, key="polysemous")
    if not found:
        st.info("No word this common has clearly separate senses. More varied text will show more.")
        return
    head = (
        '<th class="number"></th><th>Word</th><th class="number">Clarity</th>'
        '<th class="number">Mentions</th><th class="shares">Shares</th><th>Senses</th>'
    )
    rows = "".join(ranking_row(rank, word) for rank, word in enumerate(found, start=1))
    st.html(ASSETS / "comparing.css")
    st.html(f'<table class="ranking"><tr>{head}</tr>{rows}</table>')
    if any(word.cut.mentions < word.mentions for word in found):
        st.caption("The shares of a frequent word are those of a sample of its lines.")


def show_polysemy(model: Model) -> None:
    st.caption(
        "A word ranks high if it has senses that lie far apart, are each common, and come back "
        "when its mentions are resampled. Click a word to explore it."
    )
    status = st.empty()
    if not is_worth_scouting(model):
        with status, progress_bar() as progress:
            await_trees(model, progress)
        show_ranking(model, None)
        return
    if not (known := scouted(model.id)):
        with status, progress_bar() as progress:
            known.append(scouted_trees(model, progress))
    show_ranking(model, known[0])
    told = f"A first look, among {SCOUTED_WORDS} promising words. The full list will follow."
    with status, progress_bar() as progress:
        await_trees(model, lambda stage, done: progress(f"{told} {stage}.", done))
    st.rerun()
