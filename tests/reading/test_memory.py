import datetime
from collections import namedtuple
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from wsi_core import Context, WsiError
from wsi_core.reading.formats import read_source
from wsi_core.reading.inputs import paths_or_texts
from wsi_core.reading.memory import Held

TEXTS = ["The bank lent us some money .", "We fished from the bank ."]
TOKENS = [text.split() for text in TEXTS]
Row = namedtuple("Row", "year body")


@dataclass
class Letter:
    year: int
    body: str


def documents(given):
    with Held.streamed(given).as_file() as source:
        return [(document.text, dict(document.meta)) for document in read_source(source)]


@pytest.mark.parametrize(
    "given",
    [
        TEXTS,
        tuple(TEXTS),
        set(TEXTS),
        np.array(TEXTS),
        pd.Series(TEXTS, dtype="category", name=3),
        pd.Series(TOKENS),
        pd.Index(TEXTS),
        TOKENS,
        list(map(tuple, TOKENS)),
        list(map(np.array, TOKENS)),
        pd.DataFrame(TEXTS),
        pd.DataFrame({"id": [7, 8], "tokens": TOKENS}),
        pd.DataFrame({("a", "n"): [7, 8], ("a", "words"): TEXTS}),
        pa.table({"sentence": TEXTS}),
        [[text, "train"] for text in TEXTS],
        [Context("bank", text) for text in TEXTS],
    ],
    ids=lambda given: type(given).__name__,
)
def test_every_container_gives_the_same_texts(given):
    assert Held.whole(given).texts() == [text for text, _ in documents(given)] == TEXTS


@pytest.mark.parametrize(
    "given",
    [
        [{"year": np.int64(1990), "body": TEXTS[0]}],
        [Row(1990, TEXTS[0])],
        [Letter(1990, TEXTS[0])],
        [pd.Series({"year": 1990.0, "body": TEXTS[0]})],
        [{"date": np.datetime64("1990-03-04"), "text": TEXTS[0]}],
        [{"source": {"date": datetime.date(1990, 3, 4)}, "text": TEXTS[0]}],
        pd.DataFrame({"text": TEXTS[:1]}, pd.DatetimeIndex(["1990-03-04"], name="date")),
        pd.DataFrame([(1990, "a", TEXTS[0])], columns=["year", "id", "text"]).set_index(
            ["year", "id"]
        ),
    ],
)
def test_every_kind_of_record_is_dated(given):
    ((text, meta),) = documents(given)
    assert (text, meta["year"]) == (TEXTS[0], "1990")


def test_missing_and_odd_cells_keep_every_row_in_its_place():
    cells = [None, TEXTS[0], np.nan, pd.NA, pd.NaT, 42, "half \ud83d of it"]
    frame = pd.DataFrame({"text": cells, "row": "x", "vector": [np.ones(50)] * 7}, list("gfedcba"))
    assert Held.whole(frame).texts() == Held.whole(cells).texts()
    assert Held.whole(cells).texts()[:6] == ["", TEXTS[0], "", "", "", "42"]
    (_, first), _, (half, _) = documents(frame)
    assert first == {"file": "texts in memory", "row": "1", "index": "f", "original row": "x"}
    assert half == "half ? of it"


def test_a_long_generator_is_read_to_its_end():
    texts = [f"Text number {number}." for number in range(2500)]
    assert [text for text, _ in documents(iter(texts))] == texts


def test_a_first_text_longer_than_any_opening_is_read_whole():
    text = "Él dijo “sí”. " * 90_000
    assert [own for own, _ in documents([text, TEXTS[0]])] == [text, TEXTS[0]]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (42, "type int"),
        (None, "type NoneType"),
        (b"The bank.", "type bytes"),
        ([b"The bank."], "Item 0 is of the type bytes"),
        ([1, 2, 3], "Item 0 is of the type int"),
        ([*TEXTS, object()], "Item 2 is of the type object"),
        ({"text": TEXTS}, "pandas.DataFrame"),
        (pd.DataFrame([TEXTS], columns=["text", "text"]), "Several columns"),
        (pd.DataFrame({"before": TEXTS, "after": TEXTS}), ": before, after"),
        ([[101, 2023, 102]], "which column"),
        (iter(()), "no texts"),
    ],
)
def test_a_wrong_type_is_named(given, message):
    with pytest.raises(WsiError, match=message):
        documents(given)


@pytest.mark.parametrize(
    "given",
    [
        "",
        "texts",
        "The bank lent us some money.",
        ["Letters from St. John."],
        ["Letters from the front", "Minutes of the parish council 1914"],
        ["My Documents/Old letters from home", r"C:\Users\me\Texts for the new course"],
        ["annual report of the bank 2020.pdf", "What we did on our holidays.docx"],
        ["~/Speeches of the Rev. Smith Jr.", "./Letters to Smith and Co."],
        ["https://example.org/a-long-story", "texts/*"],
        "first file.txt\nsecond file.txt\n" * 40,
        [f"ca{number}" for number in range(500)],
        [f"A letter to my dear aunt {number}.txt" for number in range(1500)],
        pd.Series(["a.txt", "b.txt"]),
        [Path("absent"), *TEXTS],
        [__file__, *TEXTS],
    ],
    ids=lambda given: str(given)[:20],
)
def test_what_may_be_a_path_is_never_a_text(given):
    assert paths_or_texts(given) == ([given] if isinstance(given, str) else list(map(str, given)))


@pytest.mark.parametrize(
    "given",
    [
        TEXTS,
        " ".join(TEXTS * 5),
        ["我们在河边钓鱼。", "银行借给我们钱。"],
        ["cheap flights to rome"] * 200,
        ["so good and/or so bad.", "Is it 1/2 or 3/4?"],
        ["look at this thing https://t.co/abc"] * 200,
        [*TEXTS * 100, "", ".", "tests", "https://example.org", None],
        [{"text": "texts"}],
    ],
    ids=lambda given: ascii(given)[:20],
)
def test_what_is_plainly_text_is_never_a_path(given):
    assert isinstance(paths_or_texts(given), Held)


def test_a_missing_value_among_paths_is_named():
    with pytest.raises(WsiError, match="Item 1 is nan"):
        paths_or_texts(pd.Series(["a.txt", np.nan]))
