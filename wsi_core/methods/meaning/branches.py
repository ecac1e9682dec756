"""A tree with a branch for each word class, whose leaves grow from the word's topics."""

from dataclasses import dataclass, replace

import numpy as np

from wsi_core.encoder.word_classes import NAME_INDEX
from wsi_core.methods.kinship import merged, suggest_k
from wsi_core.methods.meaning.settings import MeaningSettings
from wsi_core.methods.refined.leaves import settle
from wsi_core.numeric import cosines, offsets_of, unit
from wsi_core.senses.tree import SenseTree

_SURE = 0.8  # a word class's chance
_SIZE_POWER = 0.7  # a class's share of the leaves is its size to this power
_SEEDS = 1.5  # topics that start, for each leaf wanted
_MOSTLY = 0.8  # of a word's lines are names, if it is itself a name
_CLASS_STEP = 0.06  # between the heights at which word classes join


@dataclass(frozen=True)
class Evidence:
    """About some mentions."""

    vectors: np.ndarray  # of length 1
    subjects: np.ndarray  # the topic part of those, of length 1
    chances: np.ndarray  # (mentions, word classes)

    def __getitem__(self, rows: np.ndarray) -> "Evidence":
        return Evidence(*(part[rows] for part in vars(self).values()))

    def __len__(self) -> int:
        return len(self.vectors)


@dataclass(frozen=True)
class _Branch:
    word_class: int
    topics: np.ndarray  # of each leaf
    sums: np.ndarray  # of its mentions' vectors
    sizes: np.ndarray
    merges: np.ndarray
    heights: np.ndarray
    suggested_k: int


def grow_tree(
    evidence: Evidence, affinities: np.ndarray, own_topics: np.ndarray, settings: MeaningSettings
) -> SenseTree:
    """`affinities` is (mentions, topics), and `own_topics` are those that DIVE gives the word.

    The tree's words and stability are left open.
    """
    classes = _classes(evidence.chances, settings)
    sizes = np.bincount(classes)
    shares = sizes**_SIZE_POWER / np.sum(sizes**_SIZE_POWER)
    # The commonest class first, and names last: that is the order in which they join.
    order = sorted(np.flatnonzero(sizes).tolist(), key=lambda c: (c == NAME_INDEX, -sizes[c]))
    branches = []
    for word_class in order:
        own = replace(settings, leaves=max(1, round(settings.leaves * shares[word_class])))
        if word_class == NAME_INDEX and sizes[word_class] < _MOSTLY * len(classes):
            own = replace(
                own,
                most_suggested=settings.most_names,
                leaves=min(own.leaves, 2 * settings.most_names),
            )
        rows = classes == word_class
        leaves = _leaves(evidence.vectors[rows], affinities[rows], own_topics, own)
        branches.append(_branch(evidence[rows], word_class, *leaves, own))
    return _joined(branches, settings)


def _classes(chances: np.ndarray, settings: MeaningSettings) -> np.ndarray:
    """Each mention's likeliest class, among those that enough mentions surely have."""
    votes = np.bincount(chances.argmax(axis=1), minlength=chances.shape[1])
    sure = np.count_nonzero(chances > _SURE, axis=0)
    least = min(
        settings.least_class, max(settings.smallest_leaf, settings.least_class_share * len(chances))
    )
    is_kept = (sure >= least) | (np.arange(len(votes)) == votes.argmax())
    return np.where(is_kept, chances + 1e-3 * votes / len(chances), -1).argmax(axis=1)


def _branch(
    evidence: Evidence,
    word_class: int,
    topics: np.ndarray,
    members: np.ndarray,
    settings: MeaningSettings,
) -> _Branch:
    sizes = members.sum(axis=1)
    edges = [
        (sums := members @ part) @ sums.T - np.diag(members @ np.vecdot(part, part))
        for part in (evidence.vectors, evidence.subjects)
    ]
    merges, heights = merged(np.array(edges), sizes, settings)
    suggested = suggest_k(heights, len(evidence), settings)
    return _Branch(
        word_class, topics, members @ evidence.vectors, sizes, merges, heights, suggested
    )


def _leaves(
    vectors: np.ndarray, affinities: np.ndarray, own_topics: np.ndarray, settings: MeaningSettings
) -> tuple[np.ndarray, np.ndarray]:
    """Each leaf's topic, and its members (leaves, mentions).

    A topic starts with the mentions nearest to it, and then moves to those that mean the same.
    """
    size = len(vectors)
    votes = np.bincount(affinities.argmax(axis=1), minlength=affinities.shape[1]).astype(float)
    votes[own_topics] += 0.5
    smallest = min(settings.smallest_leaf, 1 + size // 10)
    wanted = min(settings.leaves, size // (smallest + 1))
    seeds = np.argsort(-votes, kind="stable")[: max(1, round(_SEEDS * wanted))]
    if wanted < 2:
        return seeds[:1], np.ones((1, size), np.float32)
    contrasts = unit(vectors - vectors.mean(axis=0))
    starts = affinities[:, seeds] - affinities[:, seeds].mean(axis=0)
    leaves = settle(starts, contrasts, np.ones(size, np.float32), smallest, settings.rounds)
    nearest = (contrasts @ unit(leaves.centroids).T).argmax(axis=1)
    kept = np.unique(nearest)
    members = (kept[:, None] == nearest).astype(np.float32)
    return _fewer(seeds[leaves.origins[kept]], members, contrasts, wanted)


def _fewer(
    topics: np.ndarray, members: np.ndarray, contrasts: np.ndarray, wanted: int
) -> tuple[np.ndarray, np.ndarray]:
    """Join the leaves that Ward's measure finds likest. The larger of two keeps its topic."""
    sums, sizes = members @ contrasts, members.sum(axis=1)
    while len(topics) > wanted:
        products = sums @ sums.T / np.outer(sizes, sizes)
        distances = products.diagonal() + products.diagonal()[:, None] - 2 * products
        costs = distances / np.add.outer(1 / sizes, 1 / sizes) + np.diag(
            np.full(len(sizes), np.inf)
        )
        gone, kept = sorted(divmod(int(costs.argmin()), len(sizes)), key=lambda leaf: sizes[leaf])
        for part in (sums, sizes, members):
            part[kept] += part[gone]
        stays = np.arange(len(topics)) != gone
        topics, members, sums, sizes = topics[stays], members[stays], sums[stays], sizes[stays]
    return topics, members


def _joined(branches: list[_Branch], settings: MeaningSettings) -> SenseTree:
    """The merges that the suggested cut undoes come last, and those of word classes after them."""
    firsts = offsets_of(len(branch.sizes) for branch in branches).tolist()
    leaves = firsts[-1]
    nodes = [list(range(start, end)) for start, end in zip(firsts, firsts[1:], strict=False)]
    steps = sorted(
        (step > len(branch.heights) - branch.suggested_k, float(height), place, step)
        for place, branch in enumerate(branches)
        for step, height in enumerate(branch.heights)
    )
    merges, heights = list[list[int]](), list[float]()
    for _, height, place, step in steps:
        merges.append([nodes[place][child] for child in branches[place].merges[step]])
        heights.append(height)
        nodes[place].append(leaves + len(merges) - 1)
    root = nodes[0][-1]
    for own in nodes[1:]:
        merges.append([root, own[-1]])
        heights.append(max([*heights, settings.ambiguous]) + _CLASS_STEP)
        root = leaves + len(merges) - 1
    topics, sums, sizes = (
        np.concatenate([getattr(b, n) for b in branches]) for n in ("topics", "sums", "sizes")
    )
    centroids = (
        (sums / sizes[:, None]).astype(np.float16).astype(np.float32)
    )  # as a forest has them
    return SenseTree(
        topics=topics,
        centroids=centroids,
        masses=sizes / sizes.sum(),
        counts=sizes.astype(int),
        similarity=cosines(centroids),
        merges=np.array(merges, np.int16).reshape(-1, 2),
        heights=np.maximum.accumulate(np.array(heights, np.float32)),
        words=np.zeros((2 * leaves - 1, 0), np.int32),
        stability=np.full(2 * leaves - 1, np.nan, np.float32),
        suggested_k=sum(branch.suggested_k for branch in branches),
        prior=settings.prior,
        sharpness=settings.sharpness,
        classes=np.repeat([b.word_class for b in branches], np.diff(firsts)).astype(np.uint8),
    )
