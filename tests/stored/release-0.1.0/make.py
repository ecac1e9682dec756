"""How the files beside this one were made. Run it with release 0.1.0 (commit 851e9bb) only.

    WSI_HOME=/fixtures python make.py OUT

The inventory on `english` quoted Wikipedia, so the letters of its quotations are replaced by x.
Lines are known by their keys, which stay as they were.
"""

import json
import re
import shutil
import sqlite3
import sys
from pathlib import Path

from wsi_core.home import data_folder

import wsi_core
from tests.conftest import planted_documents
from wsi_core.exports.exporting import export


def edit_every_way(model, word, other):
    editor = model.edit(model.senses(word, k=4))
    editor.rename(f"{word}#1", "the first, renamed")
    editor.define(f"{word}#1", "A definition, with ünïcode and <markup>.")
    editor.set_pos("noun")
    editor.merge([f"{word}#3", f"{word}#4"])
    editor.split(f"{word}#3")
    editor.discard(f"{word}#2")
    editor.restore(f"{word}#2")
    editor.discard(f"{word}#3")
    editor.nest(f"{word}#5", f"{word}#1")
    editor.reorder([f"{word}#2", f"{word}#1"])
    editor.move([0, 1, 2], to=f"{word}#2")
    editor.move([3], to=None)
    editor.unlabel([2])
    editor.create([4, 5], "made from lines")
    editor.star([0])
    editor.teach()
    editor.rename(f"{word}#2", "undone")
    editor.undo()
    editor = model.edit(model.senses(other, k=2))
    editor.rename(f"{other}#1", "removed since")
    editor.unkeep()


def seen(model):
    """What this release showed for each kept word."""
    words = {}
    for word in model.inventory.words():
        cut, state = model.senses(word), model.inventory.state(word)
        fields = "id", "label", "definition", "pos", "parent", "count"
        words[word] = {
            "senses": [{name: getattr(sense, name) for name in fields} for sense in cut],
            "lines": cut.line_senses.tolist(),
            "undo": state.undo,
            "redo": state.redo,
            "versions": len(model.inventory.history(word)),
        }
    return words


def blanked(value):
    if isinstance(value, dict) and "text" in value:
        return value | {"text": re.sub(r"\w", "x", value["text"])}
    if isinstance(value, dict):
        return {name: blanked(part) for name, part in value.items()}
    return list(map(blanked, value)) if isinstance(value, list) else value


out, home = Path(sys.argv[1]), data_folder()
home.mkdir()
(home / "planted.jsonl").write_text("".join(json.dumps(d) + "\n" for d in planted_documents(150)))
planted = wsi_core.build(home / "planted.jsonl", home / "models/planted", language="en", topics=12)
planted.grow_trees()
english = wsi_core.load()
edit_every_way(planted, "bank", "river")
planted.edit(planted.senses("rock", method="paper")).rename("rock#1", "by the paper's method")
planted.edit('"banks"').keep()
edit_every_way(english, "state", "star")
english.edit("central bank").define("central bank#1", "A phrase.")
export(planted, "json", out / "planted.json")
(out / "seen.json").write_text(json.dumps({"planted": seen(planted), "english": seen(english)}))

with sqlite3.connect(home / "inventories.sqlite") as db:
    db.create_function("blanked", 1, lambda text: json.dumps(blanked(json.loads(text))))
    quoting = "inventory = (SELECT id FROM inventories WHERE name = 'english')"
    db.execute(f"UPDATE lines SET quotation = blanked(quotation) WHERE {quoting}")
    blank = "entry = CAST(blanked(entry) AS BLOB)"
    db.execute(f"UPDATE versions SET {blank} WHERE entry NOTNULL AND {quoting}")
db.execute("VACUUM")
shutil.rmtree(home / "cache")
shutil.make_archive(str(out / "home"), "xztar", home)
