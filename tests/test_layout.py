import ast
import re
from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest

import wsi_core

CORE = Path(wsi_core.__file__).parent

# Every import path that a released manual has shown.
SHOWN = {
    "wsi_core": "build load Model HybridClassifier WsiError",
    "wsi_core.comparing.shares": "by_field",
    "wsi_core.comparing.shifts": "Contrast find_shifts",
    "wsi_core.evaluation.systems": "ModelSystem System",
    "wsi_core.evaluation.tasks": "evaluate find_tasks",
    "wsi_core.exports.exporting": "Selection export",
    "wsi_core.figures.tree": "tree_figure",
    "wsi_core.hybrid": "FuzzySVM",
    "wsi_core.reading.contexts": "read_contexts",
    "wsi_core.supervised.labelling": "label_lines",
    "wsi_core.supervised.lines": "LabelledLines",
    "wsi_core.supervised.transformers": "SemanticFeatures TopologicalFeatures TfidfFeatures "
    "NeighbourFeatures ContextVectors TopicFeatures",
}


@pytest.mark.parametrize("module", SHOWN)
def test_the_manuals_import_paths_stay(module):
    assert [n for n in SHOWN[module].split() if not hasattr(import_module(module), n)] == []


def test_a_class_name_means_one_thing():
    nodes = (node for path in CORE.rglob("*.py") for node in ast.parse(path.read_bytes()).body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert len(names) > 100 and [name for name, count in names.items() if count > 1] == []


def test_the_manuals_links_lead_somewhere():
    pages = [CORE.parent / "README.md", *(CORE.parent / "docs").glob("*.md")]
    for page in pages:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name} links to {file}"
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
            assert not anchor or anchor in anchors, f"{page.name} links to {file}#{anchor}"
