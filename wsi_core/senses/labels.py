"""What each node of a tree is called."""

from collections.abc import Iterator

from wsi_core.encoder.word_classes import NAME
from wsi_core.senses.induction import Induction

LABEL_WORDS = 3


def typical_of(induction: Induction, node: int) -> tuple[str, ...]:
    terms = induction.method.space.vocabulary.cues
    return tuple(terms[term] for term in induction.tree.words[node].tolist() if term)


def synonyms_of(induction: Induction, node: int) -> tuple[str, ...]:
    return tuple(notes.synonyms[node].split()) if (notes := induction.tree.notes) else ()


def phrase_of(induction: Induction, node: int) -> str:
    return notes.phrases[node] if (notes := induction.tree.notes) else ""


def _candidates(induction: Induction, node: int) -> Iterator[str]:
    """The best label first, and then ever longer ones."""
    tree, space = induction.tree, induction.method.space
    topic = tree.topics[tree.members[node].argmax()]
    words = typical_of(induction, node) or space.topic_words(topic)
    head = ", ".join(synonyms_of(induction, node)[:LABEL_WORDS])
    is_name = tree.word_class(tree.members[node]) == NAME
    if phrase := phrase_of(induction, node):
        head = phrase if is_name else f"“{phrase}”"
    if head and not (is_name and " " not in head):
        yield head
    for size in range(LABEL_WORDS - bool(head), len(words) + LABEL_WORDS):
        subject = ", ".join(words[:size])
        yield f"{head} ({subject})" if head and subject else head or subject


def node_labels(induction: Induction) -> list[str]:
    """A label for each node. No two that can share a cut are the same."""
    members, labels = induction.tree.members, dict[int, str]()
    bearers: dict[str, list[int]] = {}
    # The suggested senses choose first, so that theirs are the plainest labels.
    suggested = induction.tree.nodes(induction.tree.suggested_k) if induction.tree.notes else []
    for node in dict.fromkeys([*suggested, *range(len(members))]):
        for label in _candidates(induction, node):
            if all(members[node] @ members[other] for other in bearers.get(label, ())):
                break
        else:
            label = f"{next(_candidates(induction, node), 'sense')} ({node + 1})"
        labels[node] = label
        bearers.setdefault(label, []).append(node)
    return [labels[node] for node in range(len(members))]
