"""What a tree says in words. A forest stores each tree's notes as one string of bytes."""

from collections.abc import Sequence

import msgspec


class CountedPattern(msgspec.Struct, frozen=True, array_like=True):
    text: str
    relation: str
    key: str
    is_fixed: bool
    counts: dict[int, int]  # by leaf


class Usage(msgspec.Struct, frozen=True, array_like=True):
    """What a packed model remembers of the lines that it was built from."""

    forms: dict[str, dict[int, int]]  # the count of each written form, by leaf
    patterns: list[CountedPattern]


class Notes(msgspec.Struct, frozen=True, array_like=True):
    synonyms: list[str]  # of each node, parted by spaces
    phrases: list[str]  # of each node: the fixed phrase that most of its lines are, if any
    usage: Usage | None = None

    def to_bytes(self) -> bytes:
        return msgspec.msgpack.encode(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Notes":
        return msgspec.msgpack.decode(data, type=cls)

    def only(self, nodes: Sequence[int], places: Sequence[int]) -> "Notes":
        """For a tree of just these nodes, which has each leaf in this place, or at -1."""
        usage = self.usage

        def own(counts: dict[int, int]) -> dict[int, int]:
            return {places[leaf]: count for leaf, count in counts.items() if places[leaf] >= 0}

        if usage:
            patterns = [msgspec.structs.replace(p, counts=own(p.counts)) for p in usage.patterns]
            usage = Usage({form: own(counts) for form, counts in usage.forms.items()}, patterns)
        return Notes([self.synonyms[n] for n in nodes], [self.phrases[n] for n in nodes], usage)
