from wsi_core.evaluation import sets


def targets(contexts):
    return [context.text[slice(*context.span)] for context in contexts]


def test_coarsewsd_turns_token_numbers_into_spans(eval_folder):
    contexts = sets.read_coarsewsd(eval_folder / "coarse")
    assert targets(contexts)[:3] == ["bank", "banks", "bank"]
    assert [context.label for context in contexts[:3]] == ["money", "money", "river"]
    assert len(sets.read_coarsewsd(eval_folder / "coarse", "train")) == 1


def test_twsi_counts_bytes_and_halves_its_words(eval_folder):
    assert set(targets(sets.read_twsi(eval_folder / "twsi", "dev"))) == {"bank", "banks"}
    assert targets(sets.read_twsi(eval_folder / "twsi", "test")) == ["Zebra"]


def test_twsi_keeps_assigned_senses_and_splits_phrases(eval_folder):
    money = {"loan": 3, "credit union": 2, "credit": 2, "union": 3}
    assert sets.read_twsi_substitutes(eval_folder / "twsi") == {
        "bank": {"0": money, "1": {"shore": 4, "river": 1}}
    }


def test_semeval_follows_the_order_of_the_gold_key(eval_folder):
    contexts, gold = sets.read_semeval(eval_folder / "semeval")
    assert next(iter(gold)) == ("bank.n", "bank.n.0")
    assert contexts[0].text.startswith("Loan")
    assert targets(contexts)[:2] == ["bank", "banks"]


def test_wcr_groups_lines_into_queries(eval_folder):
    queries = sets.read_wcr(eval_folder / "wcr")
    assert len(queries) == 4
    assert queries[0] == sets.Query("bank", ("loan", "cash"), (("guitar", "song"),))
