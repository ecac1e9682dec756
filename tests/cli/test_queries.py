import json
import subprocess
import sys

import pytest

from wsi_core.cli import main


def test_senses_prints_what_python_returns(model, capsys):
    assert main(["senses", "Banks", "--model", str(model.path), "-k", "2", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed.items() >= json.loads(json.dumps(model.senses("bank", 2).to_dict())).items()
    assert {"word", "mentions", "k", "suggested_k", "max_k"} < printed.keys()
    assert {"id", "label", "share", "topics", "words", "examples"} < printed["senses"][0].keys()


def test_info_counts_the_corpus(model, capsys):
    assert main(["info", "--model", str(model.path), "--json"]) == 0
    info = json.loads(capsys.readouterr().out)
    counts = [info[name] for name in ("documents", "tokens", "vocabulary", "language")]
    assert counts == [600, 600 * 8 * 16, len(model.vocabulary.words()), "en"]


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [(["gitar"], "Did you mean guitar"), (["bank", "-k", "99"], "Choose a number from 1")],
)
def test_a_mistake_gets_its_remedy_on_standard_error(model, capsys, arguments, remedy):
    assert main(["senses", *arguments, "--model", str(model.path)]) == 1
    printed = capsys.readouterr()
    assert remedy in printed.err
    assert not printed.out


def test_senses_loads_no_slow_library(model):
    script = (
        "import sys; from wsi_core.cli import main; main(sys.argv[1:]); "
        "sys.exit(' '.join({'streamlit', 'sklearn', 'gensim', 'numba'} & set(sys.modules)) or 0)"
    )
    command = [sys.executable, "-c", script, "senses", "bank", "--model", model.path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert "bank#2" in result.stdout
