"""Every threshold of the default method. `python -m benchmarks.tuning` tries others."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RefinedSettings:
    revision: int = 1  # raise it when a change of code changes descriptions or trees
    sample: int = 2000  # mentions that a tree grows from

    # The lengths of a description's parts, against 1 for the context's words.
    slot_length: float = 0.55
    form_length: float = 0.15

    # Leaves.
    dive_topics: int = 24  # that leaves start from
    context_topics: int = 8  # and those nearest to the contexts
    rounds: int = 5  # of moving each to its mentions
    least_leaf_share: float = 0.01
    large_corpus: int = 10_000_000  # tokens; below it, a real sense has few mentions
    small_leaf: float = 0.03  # a leaf with a smaller share is dropped unless it comes back...
    chance_stability: float = 0.2  # ...at least this well in the replicas
    replica_mentions: int = 1000
    replica_rounds: int = 3

    # The suggested cut.
    least_share: float = 0.06  # of a group that can show a word to be ambiguous
    least_stability: float = 0.5  # likewise
    ambiguous: float = 0.72  # how far from the rest that group must lie
    distinct: float = 0.60  # the height of the cut
    usual_frequency: float = 2.5e-5
    doubt: float = 0.05  # added to the bar each time the frequency falls by a factor of e
    most_doubt: float = 0.08
    little_text: int = 5_000_000  # words
    size_power: float = 1 / 3  # raising it makes large senses part sooner, above the cut

    # Choosing a sense: see `SenseTree`.
    prior: float = 0.032
    sharpness: float = 20.0

    # On a sense's vector, against 1 for the word's own.
    context_pull: float = 0.75
    usual_push: float = 0.6
