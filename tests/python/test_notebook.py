import ast
import json
from pathlib import Path

NOTEBOOK = Path(__file__).parents[2] / "docs" / "example.ipynb"


def test_the_example_runs_and_is_stored_without_outputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = json.loads(NOTEBOOK.read_bytes())["cells"]
    names = {}
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        assert cell["outputs"] == []
        *steps, last = ast.parse("".join(cell["source"])).body
        is_shown = isinstance(last, ast.Expr)
        exec(ast.unparse(ast.Module(steps if is_shown else [*steps, last], [])), names)
        if is_shown:
            value = eval(ast.unparse(last), names)
            assert getattr(value, "_repr_html_", value.__repr__)()
    labelled = names["labelled"]
    assert names["tags"].index.tolist() == labelled.index.tolist()
    assert names["own"].lines()["place"].tolist() == labelled["place"].tolist()
    assert (tmp_path / "bank.xlsx").is_file()
