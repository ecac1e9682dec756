"""The hybrid classifier's speed, and the accuracy of supervised disambiguation.

python -m benchmarks.classifier DATA_FOLDER [PART...] [--model DIR]

The parts are speed, drag, accuracy, calibration, encoder, tables and toy.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx
import numpy as np

import wsi_core
from wsi_core.encoder.names import BUNDLED
from wsi_core.evaluation.sets import read_coarsewsd
from wsi_core.hybrid import HybridClassifier, Network
from wsi_core.hybrid.regions import find_regions, grid_points
from wsi_core.hybrid.toys import paper_toy
from wsi_core.model import Model
from wsi_core.reading.contexts import read_contexts
from wsi_core.reading.documents import Context
from wsi_core.storage.tables import write_table
from wsi_core.supervised.classifier import LineClassifier
from wsi_core.supervised.comparison import DEFAULT, FEATURES, compare
from wsi_core.supervised.features import encoded
from wsi_core.supervised.labelling import label_lines
from wsi_core.supervised.lines import LabelledLines, WordLines
from wsi_core.supervised.transformers import SemanticFeatures
from wsi_core.text.locating import locate

_DRAG = """async (slider) => {
  const start = performance.now();
  for (let frame = 0; frame < 200; frame++) {
    slider.value = (frame % 100) / 100;
    slider.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
  }
  return 200_000 / (performance.now() - start);
}"""


def timed[T](work: Callable[[], T]) -> tuple[T, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def measures(graph: nx.Graph) -> np.ndarray:
    degree = 2 * graph.number_of_edges() / len(graph)
    return np.array(
        [nx.degree_assortativity_coefficient(graph), nx.average_clustering(graph), degree]
    )


def grid_speed() -> None:
    """networkx gets every 97th cell, and recomputes only the classes that a cell links to."""
    toy = paper_toy()
    regions = find_regions(toy, "kNN", size=2)
    cells = grid_points(regions.corner, regions.width, 300)
    network = Network.build(toy.points[~toy.held_out], toy.labels[~toy.held_out], 3, regions.radius)
    ours, seconds = timed(lambda: network.memberships(cells, np.zeros((len(cells), 2))))

    def recompute() -> float:
        worst = 0.0
        for index, (points, own) in enumerate(zip(network.points, network.graphs, strict=True)):
            graph = nx.from_scipy_sparse_array(own.adjacency)
            before = measures(graph)
            for cell in range(0, len(cells), 97):
                linked = np.flatnonzero(
                    np.linalg.norm(points - cells[cell], axis=1) < network.radius
                )
                if len(linked):
                    graph.add_edges_from(("new", vertex) for vertex in linked.tolist())
                    error = abs(measures(graph) - before) - ours.changes[cell, index]
                    worst = max(worst, abs(error).max())
                    graph.remove_node("new")
        return worst

    worst, sampled = timed(recompute)
    print(
        f"High level term, 300×300: {seconds:.3f} s; networkx {97 * sampled:.0f} s (sampled), "
        f"{97 * sampled / seconds:,.0f} times as long; largest difference {worst:.0e}"
    )


def speed(data: Path, model: Model) -> None:
    grid_speed()
    # 20,000 different real lines, treated as one word's. Their real words fall into four classes.
    lines = read_coarsewsd(data / "eval/coarsewsd20", "train")
    order = np.random.default_rng(0).permutation(len(lines))[:20_000]
    lines = [
        Context("word", c.text, c.span, str(len(c.word) % 4)) for c in map(lines.__getitem__, order)
    ]
    labels, mentions = np.array([c.label for c in lines]), locate(model.vocabulary, lines)[0]

    with TemporaryDirectory() as folder:
        known, new, out = (str(Path(folder) / f"{name}.csv") for name in ("known", "new", "out"))
        for path, part in ((known, lines[:10_000]), (new, lines[10_000:])):
            rows = ((c.word, "{}-{}".format(*c.span or ()), c.label, c.text) for c in part)
            write_table(path, ("word", "positions", "label", "context"), rows)
        command = [sys.executable, "-m", "wsi_core", "classify", known, "--predict", new]
        for options in ([], ["--compliance", "0.3"]):
            arguments = [*command, "--out", out, "--model", str(model.path), *options]
            start = time.perf_counter()
            child = subprocess.Popen(
                arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            _, child.returncode, usage = os.wait4(child.pid, 0)
            if child.returncode:
                raise subprocess.CalledProcessError(child.returncode, arguments)
            print(
                f"{' '.join(['wsi classify --predict', *options])}, 10,000 + 10,000 lines: "
                f"{time.perf_counter() - start:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of "
                f"CPU), {usage.ru_maxrss / 1024:.0f} MB"
            )

    counts = SemanticFeatures(model).fit_transform(mentions)
    hybrid = HybridClassifier()
    _, seconds = timed(
        lambda: hybrid.fit(counts[:10_000], labels[:10_000]).predict(counts[10_000:])
    )
    print(f"HybridClassifier with kNN on semantic features, 10,000 + 10,000 lines: {seconds:.1f} s")
    classifier, fit = timed(lambda: LineClassifier.train(model, mentions[:300], labels[:300]))
    _, seconds = timed(lambda: classifier.probabilities(mentions[np.arange(100_000) % 20_000]))
    print(f"LineClassifier: 300 lines fitted in {fit:.3f} s, 100,000 classified in {seconds:.1f} s")


def drag(data: Path, model: Model) -> None:
    from playwright.sync_api import sync_playwright

    command = [sys.executable, "-m", "wsi_core", "app", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip() if server.stdout else ""
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1440, "height": 900})
                page.goto(f"{url.rstrip('/')}/boundaries")
                page.get_by_text("test points right").first.wait_for(timeout=120_000)
                rate = page.get_by_role("slider", name="λ").evaluate(_DRAG)
                print(f"Dragging λ on a 300×300 grid: {rate:.0f} frames a second")
        finally:
            server.kill()


def senseval(data: Path, model: Model) -> list[WordLines]:
    tables = (read_contexts(data / f"eval/senseval/{word}.pos") for word in ("line", "interest"))
    return [own for t in tables for own in LabelledLines.of(model, t.contexts).words.values()]


def accuracy(data: Path, model: Model) -> None:
    train, test = (read_coarsewsd(data / "eval/coarsewsd20", split) for split in ("train", "test"))
    labelled, words = LabelledLines.of(model, train), np.array([c.word for c in test])
    for name, compliance in (("alone", 0), ("hybrid", None)):
        predictions = label_lines(labelled, test, compliance=compliance).predictions
        right = np.array([p.sense == c.label for p, c in zip(predictions, test, strict=True)])
        mean = np.mean([right[words == word].mean() for word in labelled.words])
        print(f"CoarseWSD-20 test, {name}: {mean:.2%} over words, {right.mean():.2%} over lines")
    for lines in senseval(data, model):
        trial = compare(lines).trials[DEFAULT]
        print(
            f"{lines.word}, {len(lines):,} lines in ten folds: {trial.alone:.2%} alone, "
            f"{trial.hybrid:.2%} hybrid, {trial.majority:.2%} majority"
        )


def calibration_error(confidences: np.ndarray, right: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, in ten bins of equally many lines."""
    bins = np.array_split(np.argsort(confidences, kind="stable"), 10)
    return float(np.mean([abs(confidences[own].mean() - right[own].mean()) for own in bins]))


def calibration(data: Path, model: Model) -> None:
    """Each row is the mean of three random draws of each word, tested on 1,000 other lines."""
    words = [read_contexts(data / f"eval/senseval/{w}.pos").contexts for w in ("line", "interest")]
    print("Lines  λ       Right  Confidence  Calibration error  Brier")
    for size, compliance in product((20, 100, 1000), (None, 0.7)):
        runs = []
        for contexts, seed in product(words, range(3)):
            distinct = list({context.text: context for context in contexts}.values())
            drawn = [distinct[i] for i in np.random.default_rng(seed).permutation(len(distinct))]
            known, new = LabelledLines.of(model, drawn[:size]), drawn[-1000:]
            found = label_lines(known, new, compliance=compliance).predictions
            right = np.array([p.sense == c.label for p, c in zip(found, new, strict=True)])
            sure = np.array([prediction.confidence or 0 for prediction in found])
            brier = np.mean((sure - right) ** 2)
            runs.append((right.mean(), sure.mean(), calibration_error(sure, right), brier))
        row = "{:5}  {:6}  {:5.1%}  {:10.1%}  {:17.1%}  {:5.3f}"
        print(row.format(size, str(compliance or "chosen"), *np.mean(runs, axis=0)))


def encoder(data: Path, model: Model) -> None:
    for lines in (own.sample(600) for own in senseval(data, model)):
        plain, read = (
            compare(lines, extra=encoded(model, name)).trials[DEFAULT].hybrid
            for name in (None, BUNDLED)
        )
        print(f"{lines.word}, {len(lines)} lines: {plain:.1%}; with the encoder {read:.1%}")


def tables(data: Path, model: Model) -> None:
    """Each cell is: alone, hybrid with nested λ, hybrid with the best λ in hindsight."""
    files = sorted((data / "eval/five-words").glob("*.tsv"))
    five = LabelledLines.of(model, [c for path in files for c in read_contexts(path).contexts])
    coarse = LabelledLines.of(model, read_coarsewsd(data / "eval/coarsewsd20", "train"))
    sets = {word: [lines] for word, lines in five.words.items()}
    sets |= {lines.word: [lines.sample(600)] for lines in senseval(data, model)}
    sets["CoarseWSD-20 train"] = [lines.sample(300) for lines in coarse.words.values()]
    for name, words in sets.items():
        majority = np.mean([np.bincount(lines.labels).max() / len(lines) for lines in words])
        print(f"{name}: {sum(map(len, words))} lines, majority {100 * majority:.1f}")
        for features in FEATURES:
            results = [compare(lines, features).trials for lines in words]
            for classifier in results[0]:
                trials = [result[classifier] for result in results]
                means = 100 * np.mean([(t.alone, t.hybrid, t.curve.max()) for t in trials], axis=0)
                print(f"  {features:12}{classifier:13}", *(f"{mean:5.1f}" for mean in means))


def toy(data: Path, model: Model) -> None:
    """The claim: all five test points are wrong at λ = 0, and right at 0.5 and 0.8."""
    variants = {
        "fuzzy SVM": ({}, "Fuzzy SVM", False),
        "plain SVM": ({}, "Plain SVM", False),
        "fuzzy SVM, overlapping classes": ({"overlap": True}, "Fuzzy SVM", False),
        "fuzzy SVM, scrambled lattice": ({"scramble": True}, "Fuzzy SVM", False),
        "fuzzy SVM, plain vote": ({}, "Fuzzy SVM", True),
    }
    for name, (switches, low, vote) in variants.items():
        runs = [
            find_regions(paper_toy(seed=s, **switches), low, vote=vote, size=60) for s in range(20)
        ]
        held = sum(run.test_accuracy[[0, 10, 16]].tolist() == [0, 1, 1] for run in runs)
        areas = [np.mean([run.grid.winners(at) == 0 for run in runs]) for at in (0, 0.5, 0.8)]
        print(f"Toy, {name}: the claim holds in {held} of 20; lattice's area {np.round(areas, 2)}")


def main() -> None:
    parts = {
        part.__name__: part for part in (speed, drag, accuracy, calibration, encoder, tables, toy)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help="(default: speed drag accuracy)")
    parser.add_argument("--model")
    args = parser.parse_args()
    for name in args.parts or ("speed", "drag", "accuracy"):
        parts[name](args.data, wsi_core.load(args.model))


if __name__ == "__main__":
    main()
