"""Options that several commands share."""

import argparse
import os
import re

from wsi_core.errors import WsiError
from wsi_core.reading.labels import word_list

_FILE_NAME = re.compile(r"[^,]*\.(txt|csv|tsv|xlsx|json|jsonl|lst|list)", re.IGNORECASE)


def positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"{value!r} is not a whole number of 1 or more")
    return int(value)


def words_or_file(value: str) -> list[str]:
    path = os.path.expanduser(value)  # noqa: PTH111 (Path fails on "~word")
    if not (os.path.isfile(path) or _FILE_NAME.fullmatch(value)):  # noqa: PTH113 (or on a long list)
        return word_list(value)
    from wsi_core.reading.word_lists import read_words

    try:
        return read_words(path)
    except WsiError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", metavar="NAME", help="of the text files, such as cp1252 (default: detected)"
    )


def add_text_column(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument(
        "--text-column",
        action="append",
        metavar="[FILE=]NAME",
        help=f"{purpose}; repeat it for tables that differ",
    )


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", metavar="DIR", help="a model's folder or name (default: the bundled english)"
    )


def add_cut(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-k",
        type=positive,
        metavar="N",
        help="number of senses (default: the kept cut, or else the suggested one)",
    )


def add_encoder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoder",
        metavar="NAME",
        help="read the lines with a language model: bundled, a folder, or (with the extra "
        "wsi-explorer[contextual]) default, multilingual, fast or a Hugging Face name",
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workers", type=positive, metavar="N", help="cores to use (default: all)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def add_method(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--method",
        choices=["meaning", "refined", "paper"],
        help="read each line with the bundled encoder (the default for English); go by its subject "
        "(the default otherwise); or cluster the word's topics as the paper does",
    )
