"""Places for the nodes of a network or a map. The same input always gives the same picture."""

import numpy as np

_STEPS = 60


def _stress_layout(distances: np.ndarray) -> np.ndarray:
    """Classical scaling, then stress majorisation in which near pairs count most."""
    size = len(distances)
    centring = np.eye(size) - 1 / size
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    places = vectors[:, :-3:-1] * np.sqrt(values[:-3:-1].clip(0))
    places += np.random.default_rng(0).normal(0, 1e-3, places.shape)  # parts identical nodes
    weights = (1 - np.eye(size)) / (distances + np.eye(size)) ** 2
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, hermitian=True)
    for _ in range(_STEPS):
        lengths = np.linalg.norm(places[:, None] - places, axis=2) + 1e-9
        pulls = weights * distances / lengths
        places = inverse @ (pulls.sum(axis=1)[:, None] * places - pulls @ places)
    return places


def _push_apart(places: np.ndarray, boxes: np.ndarray, frame: np.ndarray) -> np.ndarray:
    """Move overlapping boxes the shorter way out of each other, staying inside the frame."""
    needed = (boxes[:, None] + boxes) / 2
    for _ in range(2 * _STEPS):
        apart = places[:, None] - places
        overlap = (needed - np.abs(apart)).clip(0)
        pushes = np.sign(apart) * overlap * (overlap == overlap.min(axis=2, keepdims=True))
        if np.abs(pushes).max() < 1:
            break
        places = (places + 0.55 * pushes.sum(axis=1)).clip(boxes / 2, frame - boxes / 2)
    return places


def arrange(similarity: np.ndarray, boxes: np.ndarray, frame: tuple[float, float]) -> np.ndarray:
    """Centres (nodes, 2) within a frame, for nodes whose widths and heights are `boxes`.

    Only the order of the similarities counts, so their scale does not matter.
    """
    size, corner = len(similarity), np.array(frame, float)
    if size < 2:
        return np.tile(corner / 2, (size, 1))
    upper = np.triu_indices(size, 1)
    distances = np.zeros((size, size))
    ranks = np.argsort(np.argsort(-similarity[upper], kind="stable"))
    distances[upper] = 0.1 + (ranks / len(ranks)) ** 0.6
    places = _stress_layout(distances + distances.T)
    if frame[1] > frame[0]:
        places = places[:, ::-1]
    places = (places - places.min(axis=0)) / np.ptp(places, axis=0).clip(1e-9)
    margin = np.maximum(boxes.max(axis=0) / 2, corner * 0.6 / size)
    return _push_apart(margin + places * (corner - 2 * margin), boxes, corner)
