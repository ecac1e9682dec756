"""Tiny sets in the layouts of the public ones, about the planted model's words."""

import pytest

MONEY = ["Loan and credit of the bank in cash", "Café débt: the banks mortgage money deposit"]
RIVER = ["Water of the bank and river shore", "A boat, a flood and the bank of a stream"]
LINES = [(text, sense) for sense, texts in enumerate([MONEY, RIVER]) for text in texts] * 3


def span(text):
    start = text.index(b"bank" if isinstance(text, bytes) else "bank")
    return f"{start},{start + len(text[start:].split()[0])}"


@pytest.fixture(scope="session")
def eval_folder(tmp_path_factory):
    header = "context_id\ttarget\ttarget_position\tgold_sense_ids\tcontext"
    numbered = list(enumerate(LINES))
    files = {
        "coarse/bank/classes_map.txt": ['{"0": "money", "1": "river"}'],
        "coarse/bank/test.data.txt": [
            f"{text[: text.index('bank')].count(' ')}\t{text}" for text, _ in LINES
        ],
        "coarse/bank/test.gold.txt": [str(sense) for _, sense in LINES],
        "coarse/bank/train.data.txt": ["1\tthe bank"],
        "coarse/bank/train.gold.txt": ["1"],
        "twsi/Dataset-TWSI-dev.csv": [header]
        + [f'{n}\tbank\t{span(text.encode())}\t{sense}\t"{text}"' for n, (text, sense) in numbered]
        + ['99\tZebra\t1,6\t1\t"""Zebra"" crossing"'],
        "twsi/AssignedSenses-TWSI-2.csv": ["bank@@0", "bank@@1"],
        "twsi/Inventory-TWSI-2.csv": [
            "bank\t0\tloan:3, credit union:2, union:1",
            "bank\t1\tshore:4, river:1",
            "bank\t2\tcash:9",
        ],
        "semeval/Dataset-SemEval-2013-13.csv": [header]
        + [f"bank.n.{n}\tbank\t{span(text)}\t\t{text}" for n, (text, _) in reversed(numbered)],
        "semeval/keys/gold.key": [f"bank.n bank.n.{n} s{sense}/4" for n, (_, sense) in numbered],
        "wcr/princeton_enwiki_test1_m10.csv": [
            "1",
            *("0,0,t,bank,loan,cash", "0,1,f,bank,guitar,song"),
            *("1,0,t,bank,river,shore,water", "1,1,f,bank,team,coach"),
            *("2,0,t,zebra,loan", "2,1,f,zebra,river"),
            *("3,0,t,bank,qqq", "3,1,f,bank,zzz"),
        ],
        "one-sense-words.txt": ["guitar", "bank"],
        "notes.txt": ["Nothing to score here."],
    }
    folder = tmp_path_factory.mktemp("eval")
    for name, lines in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder
