"""List a model's topics, or those of one word."""

import argparse

from wsi_core.cli.options import add_json, add_model
from wsi_core.cli.output import print_json, print_table, say


def configure(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--word", metavar="WORD", help="only this word's topics, strongest first")
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from wsi_core.figures.topics import topic_profile, topic_table
    from wsi_core.model import load

    model = load(args.model)
    topics = [row.to_dict() for row in topic_table(model.space)]
    header = ["Topic", "Top words", "Words 101-105", "Size"]
    if args.word is not None:
        headword = model.headword(args.word)
        term = headword.rarest
        if len(headword.slots) > 1:
            say(f"A phrase has no topics of its own. These are of {model.vocabulary.terms[term]}.")
        profile = topic_profile(model.space, term)
        topics = [topics[topic] | {"value": value} for topic, value in profile.items()]
        header.append("Value")
        if not topics:
            say(f"{headword} is too rare to have topics of its own. `wsi senses` still works.")
    if args.json:
        print_json(topics)
    elif topics:
        cells = ([" ".join(v) if isinstance(v, list) else v for v in t.values()] for t in topics)
        print_table(header, cells)
