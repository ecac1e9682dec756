"""The paper's Figure 2, for the word on show."""

import streamlit as st

from pages.shared.charts import chart
from pages.shared.text import plain
from wsi_core.figures.evidence import TOPICS, evidence
from wsi_core.figures.topics import profile_figure, profile_rows, topic_profile
from wsi_core.model import Model
from wsi_core.senses.cut import Cut


def show_evidence(model: Model, cut: Cut) -> None:
    space, term = model.space, cut.induction.headword.rarest
    word, found = space.vocabulary.terms[term], evidence(space, term)
    if found is None:
        st.info(
            plain(f"{word} is too rare to have DIVE values, so its topics come from its lines.")
        )
        return
    st.caption(
        "Chang et al. (2018) join two topics when the words near the target are frequent in both. "
        "The paper's method cuts this network. Meaning and Subject do not use these edges: they "
        "move each topic to the word's own lines, and an edge is the cosine of two nodes' lines."
    )
    left, right = st.columns([2, 3], gap="large")
    with left:
        profile = topic_profile(space, term)
        st.markdown(f"**(a) Top topics.** The DIVE values of *{plain(word)}*.")
        figure = profile_figure(space, profile, TOPICS)
        chart(figure, profile_rows(space, profile), f"{word}-topics", key="top_topics")
    with right:
        st.markdown("**(b) Weighted features** (equation 4). Rows that look alike are joined.")
        chart(found.features.figure(), found.features.rows, f"{word}-features", key="features")
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown(f"**(c) Edges for** *{plain(word)}* (equation 5). A blue block is a sense.")
        chart(found.edges.figure(), found.edges.rows, f"{word}-edges", key="edges")
    with right:
        st.markdown("**For comparison: global edges** (equation 3), the same for every word.")
        grid = found.global_edges
        chart(grid.figure(), grid.rows, f"{word}-global-edges", key="global_edges")
