"""Small made-up corpora, and a way to compare models."""

import random
import re

from tests.conftest import planted_documents

_IDENTITY = re.compile(rb'"identity":"\w+"')
_SPANISH = (
    "estado sentido ciudad gobierno pueblo guerra tiempo mundo iglesia puerto camino montaña río "
    "mercado escuela familia trabajo historia lengua música invierno verano cosecha caballo puente "
    "castillo ejército reino frontera costa isla bosque piedra madera hierro fuego lluvia viento"
).split()


def write_texts(folder, count=60):
    """The planted documents, one a file."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, document in enumerate(planted_documents(count)):
        (folder / f"{number:03}.txt").write_text(document["text"])
    return folder


def spanish(sentences, seed=0):
    rng = random.Random(seed)
    pattern = "El {} de la {} había sido una {} para los que tienen su {} en el {}. "
    return "".join(pattern.format(*rng.sample(_SPANISH, 5)) for _ in range(sentences))


def contents(folder):
    """Every file below a folder, byte for byte, but for the identity that each new model draws."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {
        path.relative_to(folder).as_posix(): _IDENTITY.sub(b"", path.read_bytes()) for path in files
    }
