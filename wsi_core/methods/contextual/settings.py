"""Every threshold of finding senses with an encoder. `python -m training.cut_rule` fits them."""

from dataclasses import dataclass, replace

from wsi_core.methods.kinship import TreeSettings


@dataclass(frozen=True)
class ContextualSettings(TreeSettings):
    # Each view's part in the likeness of two mentions.
    sense: float = 0.0
    word_class: float = 0.0
    word: float = 0.0
    gap: float = 0.0
    line: float = 0.0
    topics: float = 0.0
    inflection: float = 0.0  # the part of a form's difference that is put down to grammar

    touch: float = 0.0  # the weight of nearest neighbours that link two groups
    context_pull: float = 0.45  # on a sense's vector, against 1 for the word's own


GAP_FILLER = ContextualSettings(word=1, gap=1, line=0.5, topics=1, inflection=0.4, touch=0.5)
SENTENCE_ENCODER = ContextualSettings(
    word=0.5, line=0.5, topics=1, inflection=0.4, touch=0.5, depth=1.5
)
TUNED = ContextualSettings(
    sense=1,
    word_class=0.1,
    topics=0.3,
    leaves=24,
    smallest_leaf=2,
    tightness=0.1,
    fewest=2,
    ambiguous=0.45,
    distinct=0.34,
    contrast=0.2,
)
FITTED = {
    "bundled": replace(TUNED, topics=0.8, doubt=0.15, ambiguous=0.49, distinct=0.39),
    "default": TUNED,
    # It was tuned on English, and its heights are lower in other languages, by a factor that we
    # cannot know. So its cut is mostly a share of the first split's height.
    "multilingual": replace(TUNED, gap=0.5, ambiguous=0.25, distinct=0.08, contrast=0.6),
}
