"""The slider, the tree, the ego network and the sense cards."""

from pages.shared.text import page_url
from pages.word.session import Session
from pages.word.view import View
from wsi_core.figures.explorer import every_cut, frame_of, sense_cards
from wsi_core.figures.tables import file_name
from wsi_core.inventory.edits import LONGEST_TEXT
from wsi_core.inventory.entry import PARTS_OF_SPEECH
from wsi_core.model import Model
from wsi_core.senses.advice import finer_cut, near_duplicates
from wsi_core.senses.cut import Cut


def show_explorer(session: Session, model: Model, cut: Cut, view: View) -> None:
    state = model.inventory.state(cut.word)
    session.revision = state.revision
    discarded = state.entry.discarded if cut.kept and state.entry else ()
    finer = finer_cut(cut)
    scene = {
        "word": cut.word,
        "mentions": cut.mentions,
        "sampledFrom": cut.induction.sampled_from if cut.induction.is_sample else None,
        "finer": finer and {"k": finer.k, "text": str(finer)},
        "alike": {rarer: commoner for commoner, rarer in near_duplicates(cut)},
        "pattern": view.pattern,
        "edges": "Edges: equation 5"
        if not cut.induction.method.grows_from_mentions
        else "Edges: how alike the lines are",
        "k": cut.k,
        "suggested": cut.suggested_k,
        "kept": cut.kept,
        "provisional": cut.provisional,
        "undo": state.undo,
        "redo": state.redo,
        "effects": model.edit(cut).effects_of_keeping() if cut.provisional else [],
        "longestText": LONGEST_TEXT,
        "tree": every_cut(cut.induction),
        "frame": frame_of(cut),
        "senses": sense_cards(cut, session.matcher),
        "dictionary": session.matcher and session.matcher.dictionary.name,
        "discarded": [{"id": sense.id, "label": sense.label} for sense in discarded],
        "focus": view.sense,
        "notice": session.notice,
        "partsOfSpeech": PARTS_OF_SPEECH,
        "fileName": file_name(cut.word),
        "topicsUrl": page_url("topics", of=cut.word),
        "corporaUrl": None if model.provenance.is_at_hand else page_url("corpora"),
    }
    session.mount(
        "explorer", scene, isolate_styles=False
    )  # plotly's styles live in the page's head
