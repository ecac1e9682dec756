"""Made-up English in two periods, in which each of four words shifts in its own way."""

import json
import random
import re
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest

import wsi_core
from wsi_core import WsiError
from wsi_core.cli import main
from wsi_core.comparing.change import earth_movers_distance
from wsi_core.comparing.scouting import scouted_trees
from wsi_core.comparing.shares import by_field
from wsi_core.figures.comparison import shares_figure
from wsi_core.numeric import unit

RIVER = [
    "{We|They} {fished|camped|rested} on the {muddy|grassy|far} bank of the {river|stream}",
    "The {boat|canoe|swan} {drifted|floated} to the {steep|sandy|left} bank {downstream|upstream}",
]
MONEY = [
    "The {local|foreign|biggest} bank {approved|refused|offered} a {loan|mortgage}",
    "{We|They} {borrowed|withdrew} {money|cash} from a {private|small|commercial} bank",
]
NOUN = ["The {sudden|enemy|fierce|night} attack {failed|began|ended|surprised us}"]
VERB = ["{They|Soldiers|Rebels} {will|may|did not} attack {us|them|our camp|a fort}"]
PLANT = ["A {bird|rabbit|fox} {hid|slept|sat} {under|behind|in} a {thorny|green|leafy} bush"]
NAME = ["{We|They} {met|thanked|phoned} {Senator|Governor|Mrs} Bush in {Texas|Ohio|Boston}"]
LAMP = ["A {dim|bright|yellow|pale} light {shone|glowed|flickered} {upstairs|outside|ahead}"]
FORMULA = ["{We|They} {changed|revised|dropped} the {plan|rule} in light of new evidence"]
STEADY = ["{We|They} {drank|poured|spilled} some {hot|cold|strong} coffee"]
PERIODS = {
    range(1900, 1920): [RIVER, RIVER, NOUN, PLANT, PLANT, LAMP, LAMP, STEADY],
    range(1980, 2000): [MONEY, MONEY, VERB, PLANT, NAME, LAMP, FORMULA, STEADY],
}
WHEN = " {on Monday|last year|in the spring|at dawn|that evening|after the storm}."
WORDS = ["bank", "attack", "bush", "light", "coffee"]


def documents():
    """No sentence comes twice, since a repeat would not be counted."""
    rng, seen = random.Random(0), set()

    def sentence(kind):
        pattern = rng.choice(kind) + WHEN
        text = re.sub("{(.*?)}", lambda choices: rng.choice(choices[1].split("|")), pattern)
        return sentence(kind) if text in seen else text

    for years, kinds in PERIODS.items():
        for year, kind in product(years, kinds):
            seen.add(text := sentence(kind))
            yield {"year": year, "coin": rng.choice(["heads", "tails"]), "text": text}


@pytest.fixture(scope="module")
def periods(tmp_path_factory):
    return wsi_core.build(documents(), tmp_path_factory.mktemp("own") / "periods", base="english")


@pytest.fixture(scope="module")
def scored(periods):
    return periods.discover("year", "1900-19", words=WORDS, evidence=True).set_index("word")


def printed(capsys, model, *arguments):
    assert main(["discover", "--model", str(model.path), *map(str, arguments)]) == 0
    return capsys.readouterr()


def test_the_distance_is_that_of_the_best_pairing():
    first, second = (unit(np.random.default_rng(size).random((size, 4))) for size in (2, 3))
    costs = 1 - first.repeat(3, axis=0) @ second.repeat(2, axis=0).T
    best = min(costs[range(6), order].mean() for order in permutations(range(6)))
    assert earth_movers_distance(first, second) == pytest.approx(best)
    assert earth_movers_distance(second, second[::-1]) == pytest.approx(0)
    assert earth_movers_distance(np.eye(2)[[0, 0, 0, 1]], np.eye(2)[:1]) == 0.25


def test_each_shift_is_told_for_what_it_is(scored):
    kinds = ["meaning", "word class", "name", "formula", "chance"]
    assert scored["kind"].fillna("chance")[WORDS].tolist() == kinds
    assert scored["significant"][WORDS].tolist() == [True] * 4 + [False]
    assert "light of" in scored["formula"]["light"]


def test_only_meaning_counts_as_change(scored):
    change = scored["change"]
    assert change.index[0] == "bank" and change.is_monotonic_decreasing
    assert change["bank"] > 2 * scored["change_by_chance"]["bank"]
    assert 1 > change["bank"] > 0.3 > 0.1 > change[["attack", "bush", "coffee"]].max()


def test_the_evidence_is_each_periods_own(scored):
    bank = scored.loc["bank"]
    assert (bank["fell_mark"], bank["rose_mark"]) == ("lost", "new")
    assert scored.loc["light", "rose_mark"] == "new" and pd.isna(scored.loc["light", "fell_mark"])
    for side, is_early in ("first", True), ("second", False):
        texts = [d["text"] for d in documents() if (d["year"] < 1950) == is_early]
        assert len(bank[f"{side}_lines"]) == 5
        assert {line["text"] for line in bank[f"{side}_lines"]} <= set(texts)
        best = bank[f"{side}_patterns"][0]
        assert best["share"] == best["count"] / 40 > best["other_share"]


def test_the_command_gives_pythons_answers(periods, scored, capsys, tmp_path):
    asked = "--by", "year", "--words", ",".join([*WORDS, "zzyzx"])
    out, err = printed(capsys, periods, *asked, "--json", "--out", tmp_path / "out.csv")
    words = json.loads(out)["words"]
    assert [(word["word"], word["change"]) for word in words] == list(scored["change"].items())
    assert words[0]["groups"][1]["lines"] == scored["second_lines"]["bank"]
    assert "Left out" in err and "zzyzx" in err
    written = pd.read_csv(tmp_path / "out.csv", index_col="word")
    assert written["rose_label"].equals(scored["rose_label"])
    out, _ = printed(capsys, periods, *asked, "--hide", "class", "name")
    assert re.findall(r"(?m)^(\w+): Change", out) == ["bank", "light", "coffee"]
    assert scored["first_lines"]["bank"][0]["text"] in out


def test_all_words_are_screened_as_the_chosen_ones_are(periods, scored):
    scouted = scouted_trees(periods)
    found = periods.discover("year", hide="formula").set_index("word")
    assert found["change"]["bank"] == scored["change"]["bank"] == found["change"].max()
    assert not {"coffee", "light"} & set(found.index)
    assert periods.discover("coin").empty
    bank = periods.vocabulary.ids["bank"]
    assert np.array_equal(scouted.tree(bank).merges, periods.forest.tree(bank).merges)


def test_senses_over_single_years(periods):
    years = periods.compare("bank", bin=1).groupby("group")["count"].sum()
    assert years.to_dict() == {str(year): 2 for own in PERIODS for year in own}
    cut = periods.senses("bank", 2)
    stacked = shares_figure(by_field(periods, cut, width=1))["data"]
    assert [sum(trace["y"]) for trace in stacked] == [sense.count for sense in cut]
    lines = shares_figure(by_field(periods, cut, width=10), stressed=[1])["data"]
    assert ["opacity" in trace for trace in lines] == [True, False]


def test_key_words_and_terms(periods, model, capsys):
    found = periods.key_words(model, top=200).set_index("word")
    coffee = found.loc["coffee"]
    assert coffee["mentions"] == 40
    ratio = (coffee["per_million"] + 100) / (coffee["reference_per_million"] + 100)
    assert coffee["keyness"] == pytest.approx(ratio, rel=0.01)
    assert "loan" not in found.index  # the reference has more of it
    terms = found.index[found["kind"] == "term"].tolist()
    assert "hot coffee" in terms
    assert not [term for term in terms if term.endswith("may attack")]
    out, _ = printed(capsys, periods, "--key-words", "--against", model.path, "--top=200", "--json")
    assert [term["word"] for term in json.loads(out)["terms"]] == terms


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.discover(words="canoe"), "no line in 1980–1999"),
        (lambda model: model.discover(words=[]), "at least one word"),
        (lambda model: model.discover(hide="noun"), "Choose from: word class"),
        (lambda model: model.discover(top=0), "above 0"),
        (lambda model: model.compare("bank", bin=0.5), "a whole number"),
        (lambda model: model.compare("bank", "coin", bin=1), "Only numbers"),
        (lambda model: model.key_words(model), "with itself"),
    ],
)
def test_a_mistake_is_named(periods, call, message):
    with pytest.raises(WsiError, match=message):
        call(periods)
