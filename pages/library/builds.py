"""Builds under way, and those whose outcome nobody has dismissed yet."""

from collections.abc import Sequence

import streamlit as st

from pages.library.model_card import explore, show_report
from pages.library.wording import duration
from pages.shared.feedback import showing_errors
from pages.shared.models import open_model
from pages.shared.scripts import run_script
from pages.shared.text import message, plain
from wsi_core.library.jobs import Job

_REFRESH_SECONDS = 0.4


def show_builds(jobs: Sequence[Job]) -> None:
    if jobs:
        st.subheader("Builds")
    for job in jobs:
        with st.container(border=True, key=f"job_{job.name}"), showing_errors():
            if job.status().state == "running":
                _show_running(job)
            else:
                _show_outcome(job)
    if st.session_state.pop("has_new_build", False):
        run_script('document.querySelector(".st-key-builds").scrollIntoView({block: "center"})')


@st.fragment(run_every=_REFRESH_SECONDS)
def _show_running(job: Job) -> None:
    status = job.status()
    if status.state != "running":
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Building **{plain(job.name)}**", width="stretch")
        st.button("Cancel", key=f"cancel_{job.name}", on_click=job.cancel)
    text = status.stage
    if status.seconds_left is not None:
        text += f" · about {duration(status.seconds_left)} left"
        text += " in this stage" if status.for_stage else ""
    st.progress(status.done, plain(text))
    finished = "  ".join(f":material/check: {plain(stage)}" for stage in status.finished)
    st.caption(finished or "You can leave this page. The build goes on while the app runs.")


def _show_outcome(job: Job) -> None:
    status, name = job.status(), plain(job.name)
    headline = {"done": "is ready", "failed": "could not be built", "stopped": "was stopped"}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{name}** {headline.get(status.state, '')}", width="stretch")
        if status.state != "done":
            label = "Resume" if status.state == "stopped" else "Try again"
            st.button(label, key=f"resume_{job.name}", on_click=job.resume)
        elif st.button("Explore its senses", key=f"ready_{job.name}", type="primary"):
            job.dismiss()
            explore(job.name)
        label = "Discard" if status.state == "stopped" else "Close"
        st.button(label, key=f"dismiss_{job.name}", on_click=job.dismiss, type="tertiary")
    if status.state == "done":
        show_report(open_model(job.out), key=f"built_{job.name}")
    elif status.state == "failed":
        st.error("  \n".join(map(message, status.message.splitlines())), icon=":material/error:")
    else:
        st.caption("It can go on from its last finished stage. No model was changed.")
