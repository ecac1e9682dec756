"""Show a word's senses."""

import argparse

from wsi_core.cli.options import add_cut, add_encoder, add_json, add_method, add_model
from wsi_core.cli.output import print_json, progress_bars, say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("word", metavar="WORD", help="a word, a phrase, or an exact form in quotes")
    add_model(parser)
    add_cut(parser)
    parser.add_argument("--pos", metavar="TAG", help="only mentions with this part of speech")
    add_method(parser)
    add_encoder(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from wsi_core.model import load

    with progress_bars() as progress:
        cut = load(args.model).senses(
            args.word,
            args.k,
            pos=args.pos,
            method=args.method,
            encoder=args.encoder,
            progress=progress,
        )
    if args.json:
        print_json(cut.to_dict())
        return
    for message in filter(None, [cut.caveat, *cut.notices]):
        say(message)
    if cut.provisional:
        say(f"{cut.word} is kept with another cut, so these ids are provisional.")
    senses = f"{cut.k} kept" if cut.kept else f"{cut.k} of at most {cut.max_k}"
    raw = cut.raw_counts[-1]
    counted = f"{cut.mentions:,} mentions" + f" ({raw:,} with repeats)" * (raw > cut.mentions)
    print(f"{cut.word}: {counted}, {senses} senses ({cut.suggested_k} suggested)")
    for sense in cut:
        stability = "" if sense.stability is None else f", stability {sense.stability:.2f}"
        print(f"\n{sense.id}  {sense.label}  ({sense.share:.0%}{stability})")
        for name in ("definition", "pos", "parent"):
            if value := getattr(sense, name):
                print(f"  {name}: {value}")
        print(f"  words: {', '.join(sense.words)}")
        for example in sense.examples or ["(no line in this corpus; build from more text)"]:
            print(f"  - {example}")
