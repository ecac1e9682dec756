"""Options that several commands share."""

import argparse


def positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"{value!r} is not a whole number of 1 or more")
    return int(value)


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
        choices=["refined", "paper"],
        help="refine topics by the word's mentions (default), or cluster them as the paper does",
    )
