import json
import shutil

import numpy as np
import pytest

from wsi_core.cli import main
from wsi_core.evaluation.keys import read_key
from wsi_core.evaluation.sets import read_semeval
from wsi_core.evaluation.word_graph import word_graph_senses


@pytest.fixture
def scored(model, capsys):
    def run(*arguments):
        assert main(["evaluate", *map(str, arguments), "--model", str(model.path), "--json"]) == 0
        return json.loads(capsys.readouterr().out)["sets"]

    return run


def test_a_folder_of_sets_is_scored_by_each_ones_measures(scored, eval_folder):
    sets = scored(eval_folder, "-k", 2)
    assert set(sets) == {"coarsewsd20", "twsi", "semeval2013", "wcr", "one-sense-words"}
    assert sets["coarsewsd20"]["scores"] == {"ari": 1}
    assert sets["semeval2013"]["scores"]["geometric_mean"] == pytest.approx(1)
    # An unknown word, and lists of unknown words, are misses.
    assert sets["wcr"]["scores"] == {"precision_at_1": 0.5}
    assert sets["twsi"]["unknown_words"] == ["Zebra"]
    expected = {"ari": 0.5, "precision": 1, "recall": 12 / 13, "f1": 24 / 25}
    assert sets["twsi"]["scores"] == pytest.approx(expected)


def test_a_part_of_a_set_is_known_too(scored, eval_folder):
    sets = scored(eval_folder / "coarse/bank", eval_folder / "twsi/Dataset-TWSI-dev.csv", "--dev")
    assert (sets["coarsewsd20"]["contexts"], sets["twsi"]["words"]) == (1, 1)


def test_the_cut_is_the_one_asked_for(scored, eval_folder):
    sets = scored(eval_folder, "-k", 1)
    assert sets["coarsewsd20"]["scores"] == {"ari": 0}
    assert sets["one-sense-words"]["scores"] == {"one_sense": 1}


def test_key_files_hold_the_models_tags(scored, model, eval_folder, tmp_path):
    scored(eval_folder / "semeval", "--keys", tmp_path / "keys")
    contexts, gold = read_semeval(eval_folder / "semeval")
    tags = [{tag.sense_id: 1} for tag in model.tag_contexts(contexts)]
    assert read_key(tmp_path / "keys" / "semeval2013.key") == dict(zip(gold, tags, strict=True))


def test_a_table_as_people_type_it(scored, tmp_path):
    (tmp_path / "mine.csv").write_text(
        "Word;Context;Label\nbank;loan bank cash;Money\nBank;credit bank debt;money\n\n"
        "bank;river bank shore;river\nbank;water bank boat;river\nbank;not labelled bank;\n"
    )
    result = scored(tmp_path / "mine.csv", "-k", 2)["mine"]
    assert (result["contexts"], result["ari_by_word"]) == (4, {"bank": 1})


def test_the_table_names_measures_and_words(model, eval_folder, capsys):
    main(["evaluate", str(eval_folder / "twsi"), "--model", str(model.path), "--by-word"])
    output = capsys.readouterr()
    assert "mapped F1" in output.out
    assert "12 of 13" in output.out
    assert output.out.index("Zebra") < output.out.index("bank")
    assert "lacks 1 of 2 words (Zebra)" in output.err


def test_trivial_baselines(scored, eval_folder):
    sets = scored(eval_folder, "--baseline", "all-in-one")
    assert sets["semeval2013"]["scores"]["fuzzy_bcubed"] == pytest.approx(2 * 5 / (5 + 11))
    assert sets["wcr"]["scores"] == {}
    for name in ("random", "random-sense"):
        result = scored(eval_folder / "coarse", "-k", 2, "--baseline", name)["coarsewsd20"]
        assert (result["senses_per_word"], result["answered"]) == (2, 12)


def test_random_tags_score_nothing_though_every_word_has_its_labels_in_one_order(scored, tmp_path):
    rows = (
        f"w{word},w{word} in line {line},{line // 3}" for word in range(200) for line in range(6)
    )
    (tmp_path / "many.csv").write_text("\n".join(["word,context,label", *rows]))
    result = scored(tmp_path / "many.csv", "--baseline", "random")["many"]
    assert len(set(result["ari_by_word"].values())) > 2
    assert abs(result["scores"]["ari"]) < 0.05


def test_trained_baselines_share_one_skipgram(scored, eval_folder, home):
    sets = scored(eval_folder, "--baseline", "skip-gram")
    assert sets["wcr"]["scores"] == {"precision_at_1": 0.5}
    assert sets["coarsewsd20"]["senses_per_word"] == 1
    assert scored(eval_folder / "coarse", "--baseline", "mssg")["coarsewsd20"]["scores"]["ari"] == 1
    assert (
        scored(eval_folder / "coarse", "--baseline", "word-graph-em")["coarsewsd20"]["answered"]
        == 12
    )
    assert len(list(home.glob("cache/baselines/skip-gram*"))) == 1


def test_the_word_graph_splits_a_word_between_two_cliques():
    random = np.random.default_rng(0)
    vectors = np.eye(8)[[0] + [0] * 12 + [1] * 12] + random.normal(0, 0.02, (25, 8))
    vectors[0, :2] = 1
    senses = word_graph_senses(vectors, [0, 1], neighbours=12)
    assert sorted(senses.of(0).argmax(axis=1)) == [0, 1]
    assert senses.sizes[1:].tolist() == [1] * 24


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing", "no file or folder"),
        ("empty", "nothing labelled"),
        ("unlabelled.csv", "nothing labelled"),
        ("coarse", "is damaged"),
    ],
)
def test_bad_input_names_its_cause(model, eval_folder, tmp_path, capsys, name, cause):
    (tmp_path / "empty").mkdir()
    (tmp_path / "unlabelled.csv").write_text("word,context\nbank,the bank\n")
    shutil.copytree(eval_folder / "coarse", tmp_path / "coarse")
    (tmp_path / "coarse/bank/test.gold.txt").write_text("0\n")
    assert main(["evaluate", str(tmp_path / name), "--model", str(model.path)]) == 1
    assert cause in capsys.readouterr().err
