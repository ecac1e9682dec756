"""Train the three encoders. Run it again after a stop, and it goes on where it was."""

import argparse
import logging
from pathlib import Path

import torch

from training import student, teacher
from training.glosses import gloss_vectors
from training.held_out import reported_words
from training.labelled import SenseCorpora, Sentence
from training.plain_text import rich_passages
from training.selection import labelled_lines, student_lines
from training.shipping import save_tuning, save_whole
from training.steps import load, save
from training.tuned import Tuned
from training.wordnet import WordNet
from wsi_core.encoder.checkpoint import download
from wsi_core.encoder.conversion import convert
from wsi_core.encoder.names import BUNDLED, PUBLISHED, SHIPPED, TUNING
from wsi_core.encoder.pieces import Splitter
from wsi_core.encoder.transformer import Transformer
from wsi_core.encoder.tuning import Tuning

PASSES = {"default": 2.0, "multilingual": 1.0, BUNDLED: 2.7}
STRIDES = {"default": 1, "multilingual": 2}  # 2 takes every other labelled line
WIKIPEDIA_WORDS = 3_200_000


class Recipe:
    def __init__(self, data: Path, wordnet: Path, work: Path) -> None:
        self.data, self.work = data, work
        self.wordnet = WordNet.read(wordnet)
        self.corpora = SenseCorpora(data / "training" / "semcor-masc.tar.xz", self.wordnet)
        self.treebank = data / "training" / "en_ewt-ud-train.conllu.xz"
        self.reported = reported_words(data / "eval")

    def labelled(self, name: str) -> list[Sentence]:
        held_out, splitter = (
            self.reported | self.corpora.withheld,
            Splitter(download(PUBLISHED[name])),
        )
        return labelled_lines(self.corpora, self.treebank, held_out, splitter)

    def teacher(self, name: str) -> Tuned:
        lines, folder = self.labelled(name)[:: STRIDES[name]], self.work / name
        if not (glosses := folder / "glosses.pt").exists():
            save(gloss_vectors(self.wordnet, lines), glosses)
        return teacher.tune(
            PUBLISHED[name], lines, self.wordnet, load(glosses), PASSES[name], folder
        )

    def student(self, tuning: Path) -> Tuned:
        corpora, folder = self.data / "corpora", self.work / BUNDLED
        folder.mkdir(parents=True, exist_ok=True)
        articles = [*sorted(corpora.glob("enwiki/*.xz")), corpora / "simplewiki.jsonl.xz"]
        passages = rich_passages(articles, self.wordnet, WIKIPEDIA_WORDS)
        splitter = Splitter(download(student.BASE))  # the teacher has the same pieces
        lines = student_lines(self.corpora, self.treebank, passages, self.reported, splitter)
        course = student.Course.of(lines, self.wordnet)
        base = PUBLISHED["default"]
        convert(download(base), base, Tuning.load(tuning), folder / "teacher")
        answers = student.answers_of(Transformer(folder / "teacher"), course.rows, folder)
        return student.distil(course, answers, PASSES[BUNDLED], folder)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder of public data; see docs/training.md")
    add("--work", type=Path, required=True, help="a folder for checkpoints, about 13 GB")
    add("--wordnet", type=Path, default=Path("/usr/share/wordnet"), help="WordNet 3.0's files")
    add("--out", type=Path, default=SHIPPED, help="(default: assets/encoders)")
    add("--only", nargs="+", choices=list(PASSES), default=list(PASSES))
    args = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    if torch.cuda.is_available():
        torch.set_default_device("cuda")

    recipe = Recipe(args.data, args.wordnet, args.work)
    if "default" in args.only:
        save_tuning(recipe.teacher("default"), args.out / "default")
    if BUNDLED in args.only:
        distilled = recipe.student(args.out / "default" / TUNING)
        save_whole(distilled, download(student.BASE), args.out / BUNDLED)
    if "multilingual" in args.only:
        save_tuning(recipe.teacher("multilingual"), args.out / "multilingual")


if __name__ == "__main__":
    main()
