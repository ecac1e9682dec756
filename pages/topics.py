"""Browse the topics, see them on a map, and see a word's profile over them."""

from typing import Any

import streamlit as st

from pages.shared.charts import chart, download_numbers
from pages.shared.feedback import showing_errors
from pages.shared.models import current_model
from pages.shared.starters import starter_words
from pages.shared.text import open_word, plain
from wsi_core.dive.space import Space
from wsi_core.figures import topics as figures

_SHOWN_WORDS = 36


@st.cache_data(max_entries=8, show_spinner=False)
def overview(model_id: str, _space: Space) -> tuple[list[figures.TopicRow], list[dict[str, Any]]]:
    table = figures.topic_table(_space)
    return table, figures.map_points(_space, table)


def choose_point(key: str) -> None:
    for point in st.session_state[key].selection.points:
        st.query_params["topic"] = point["customdata"]


def choose_row(key: str, topics: list[int]) -> None:
    for row, _ in st.session_state[key].selection.cells:
        st.query_params["topic"] = st.session_state["row_topic"] = str(topics[row])


def table_key(query: str) -> str:
    """A click on a selected cell does nothing, so a selection that is out of date must go."""
    state, topic = st.session_state, st.query_params.get("topic")
    if state.get("row_topic", topic) != topic:
        del state["row_topic"]
        state["table_round"] = state.get("table_round", 0) + 1
    return f"topic_table_{state.get('table_round', 0)}_{query}"


def show_table(space: Space, table: list[figures.TopicRow]) -> None:
    query = st.text_input(
        "Search the topics",
        key="find",
        bind="query-params",
        placeholder="Search the topics by word or number",
        icon=":material/search:",
        label_visibility="collapsed",
        live=True,
        max_chars=100,
    )
    found = figures.search_topics(space, query)
    if not found:
        remedy = f"Try a commoner word, or a number from 0 to {space.topics - 1}."
        st.info(plain(f"No topic has “{query}” among its first 105 words. {remedy}"))
        return
    rows = [
        {
            "Topic": row.id,
            "Top words": ", ".join(row.words[:7]),
            "Words 101 to 105": ", ".join(row.later_words),
            "Size": row.size,
        }
        for row in (table[topic] for topic in found)
    ]
    size = st.column_config.NumberColumn(format="localized", help="Words that have this topic")
    with st.container(gap=None):
        st.dataframe(
            rows,
            key=(key := table_key(query)),
            height=min(282, 37 + 35 * len(rows)),
            hide_index=True,
            column_config={"Size": size},
            on_select=lambda: choose_row(key, found),
            selection_mode="single-cell",
        )
        download_numbers(rows, "topics", key="topic_numbers")


def show_topic(space: Space, row: figures.TopicRow) -> None:
    st.subheader(plain(f"Topic {row.id}: {', '.join(row.words[:3])}"))
    words = space.topic_words(row.id, _SHOWN_WORDS)
    label = "Its top words. Choose one to see its senses."
    if word := st.pills(label, words, format_func=plain, key=f"words_{row.id}", wrap=True):
        open_word(word)


def show_profile(space: Space, word: str, query: str, profile: dict[int, float]) -> None:
    if profile:
        chart(
            figures.profile_figure(space, profile),
            figures.profile_rows(space, profile),
            f"{word}-topics",
            key="profile",
            on_select=lambda: choose_point("profile"),
            selection_mode="points",
        )
    else:
        st.info(plain(f"{word} is too rare to have topics of its own. It still has senses."))
    if st.button(plain(f"Senses of {query}"), icon=":material/arrow_forward:"):
        open_word(query)


model = current_model()
table, points = overview(model.id, model.space)
st.title("Topics")
st.caption(
    f"The {len(table)} topics that this model learned from its corpus. A word's senses grow out "
    "of the topics it belongs to. Click a row, a point or a bar to open a topic."
)
left, right = st.columns([5, 3], gap="large")
topic_place = right.container(border=True)

profile: dict[int, float] = {}
with right, showing_errors():
    starter = starter_words(model)[0]
    typed = st.text_input("A word's topic profile", starter, key="of", bind="query-params")
    headword = model.headword(typed or starter)
    profile = figures.topic_profile(model.space, headword.rarest)
    word = model.vocabulary.terms[headword.rarest]
    if not headword.is_one_term:
        st.caption(plain(f"Topics belong to single words, in all forms. These are of {word}."))
    show_profile(model.space, word, str(headword), profile)

by_id = {str(row.id): row for row in table}
chosen = by_id.get(st.query_params.get("topic", ""), table[next(iter(profile), 0)])
with topic_place:
    show_topic(model.space, chosen)
with left:
    show_table(model.space, table)
    st.subheader("Map of topics")
    st.caption(
        "Topics with like words lie together. The larger blue points are the word's topics, and "
        "the diamond is the open one. Drag to zoom; double-click to go back."
    )
    figure = figures.map_figure(points, profile, chosen.id)
    chart(
        figure,
        points,
        "topic-map",
        key="map",
        on_select=lambda: choose_point("map"),
        selection_mode="points",
    )
