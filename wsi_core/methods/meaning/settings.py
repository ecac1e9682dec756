"""Every threshold of the method. `python -m benchmarks.tuning` tries others."""

from dataclasses import dataclass

from wsi_core.methods.kinship import TreeSettings


@dataclass(frozen=True)
class MeaningSettings(TreeSettings):
    revision: int = 1  # raise it when a change of code or encoder changes the descriptions

    # The lines that a tree grows from.
    read_tokens: int = 14_000_000  # of a larger corpus, each word gives its part of so many...
    least_sample: int = 30  # ...but at least this many lines,
    least_name_sample: int = 4  # or this many if it is nearly always capitalised

    # A description.
    topics: float = 0.6  # the squared length of its topic part, against 1 for the encoder's
    class_weight: float = 0.04  # what the log of a word class's chance adds to a cosine

    # The tree.
    least_class: int = 6  # lines that are surely of a word class, for it to get a branch...
    least_class_share: float = 0.02  # ...or in a small sample, this part of it
    leaves: int = 20
    rounds: int = 3  # of moving each leaf to its mentions
    breadth: float = 0.15  # see `Thesaurus.overlaps`
    plain_cosine: float = 0.05  # the part of an edge that is the cosine of two descriptions
    tightness: float = 0.06
    doubt: float = 0.4

    # The suggested cut, within each word class.
    fewest: int = 20
    ambiguous: float = 0.31
    distinct: float = 0.185
    contrast: float = 0.03
    most_suggested: int = 6
    least_stability: float = 0.4  # a sense that comes back less well joins its nearest...
    small_sense: float = 0.1  # ...if its share is below this
    shared_synonyms: int = 3  # of the first four: the smaller of two such senses joins its nearest
    most_names: int = 2  # of a word that is mostly no name

    # Choosing a sense: see `SenseTree`.
    prior: float = 0.007
    sharpness: float = 25.0

    # On a sense's vector, against 1 for the word's own.
    context_pull: float = 0.75
    usual_push: float = 0.6
