"""What the tree and the ego network both say about a leaf."""

from dataclasses import dataclass

from wsi_core.senses.induction import Induction
from wsi_core.senses.labels import phrase_of, synonyms_of


@dataclass(frozen=True)
class Leaf:
    words: tuple[str, ...]  # never empty
    topic: int
    topic_words: tuple[str, ...]
    count: int
    share: float
    word_class: str

    @property
    def description(self) -> list[str]:
        return [
            ", ".join(self.words[:6]),
            f"{self.count:,} mentions ({self.share:.1%}) {self.word_class}".strip(),
            f"Topic {self.topic}: {', '.join(self.topic_words)}",
        ]


def describe_leaves(induction: Induction) -> list[Leaf]:
    """A leaf goes by a synonym and its typical words; in the paper's method, by its topic's."""
    tree, space = induction.tree, induction.method.space
    total, leaves = max(1, int(tree.counts.sum())), list[Leaf]()
    for topic, typical, count in zip(
        tree.topics.tolist(), tree.words, tree.counts.tolist(), strict=False
    ):
        topic_words = tuple(space.topic_words(topic))
        is_own = induction.method.grows_from_mentions
        own = [space.vocabulary.cues[term] for term in typical if term and is_own]
        words, leaf = tuple(own) or topic_words or (f"topic {topic}",), len(leaves)
        heads = (
            phrase_of(induction, leaf).split(", ")[:1]
            if phrase_of(induction, leaf)
            else synonyms_of(induction, leaf)[:1]
        )
        words = tuple(dict.fromkeys([*heads, *words]))
        word_class = tree.word_class(tree.members[leaf])
        leaves.append(Leaf(words, topic, topic_words, count, count / total, word_class))
    return leaves
