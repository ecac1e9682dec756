import openpyxl
import pytest

from tests.reading.samples import save, texts
from wsi_core.errors import UnreadableFile
from wsi_core.reading.contexts import is_context_table, read_contexts
from wsi_core.reading.documents import Context
from wsi_core.text.language import Language
from wsi_core.text.targets import with_checked_targets

RUSSE = "context_id\tword\tgold_sense_id\tpredict_sense_id\tpositions\tcontext\n"
SENSEVAL = """<corpus lang="en"><lexelt item="line-n"><instance id="1">
<answer instance="1" senseid="cord"/><context>
 <wf pos="DT">a</wf> <wf>line</wf> and <head> <wf pos="NNS">lines</wf></head> <wf>.</wf>
</context></instance></lexelt></corpus>"""


def contexts(tmp_path, content, name="a.csv", **options):
    return read_contexts(save(tmp_path / name, content), **options).contexts


def test_russe_keeps_its_quotation_marks_and_its_rows(tmp_path):
    rows = [
        ["1", "замок", "2", "", "1-6,9-14", '"Замок и замок стоят'],
        ["2", "замок", "1", "", "1-6", '"Замок"'],
        ["3", "замок", "", "", "90-95", "Не здесь."],
        ["4", "замок", "", "", "", ""],
    ]
    table = read_contexts(save(tmp_path / "a.csv", RUSSE + "\n".join(map("\t".join, rows))))
    assert table.rows == rows
    assert [(c.span, c.label) for c in table.contexts] == [
        ((1, 6), "2"),
        ((1, 6), "1"),
        (None, None),
        (None, None),
    ]


def test_durel(tmp_path):
    content = (
        "lemma\tdate\tgrouping\tcontext\tindexes_target_token\nplane_nn\t1836\t1\tTwo planes.\t4:10"
    )
    assert contexts(tmp_path, content) == [Context("plane", "Two planes.", (4, 10))]


def test_senseval(tmp_path):
    expected = Context("line", "a line and lines .", (11, 16), "cord")
    assert contexts(tmp_path, SENSEVAL, "line.pos") == [expected]
    assert texts(tmp_path / "line.pos") == [expected.text]


@pytest.mark.parametrize("positions", ["11-15", "11:15", "[11, 15]", "11-14", "12-15", "14,18"])
def test_ways_of_counting_positions(tmp_path, positions):
    content = f"Word;Sentence;Positions\nbank;Café côté, bank and bank.;{positions}\n"
    assert contexts(tmp_path, content)[0].span == (11, 15)


def test_positions_need_not_spell_the_word(tmp_path):
    content = (
        "word,context,positions\ngo,She went.,4-8\n银行,我去银行了,2-4\nbank,The embankment,5-7\n"
    )
    assert [c.span for c in contexts(tmp_path, content)] == [(4, 8), (2, 4), None]


def test_labels_typed_differently_are_one(tmp_path):
    labels = ["river", "river", "River ", "river.", "1", "1", "1.0", "NA", ""]
    content = "Target word,Example,Sense\n" + "".join(f"null,A null.,{x}\n" for x in labels)
    found = contexts(tmp_path, content)
    assert [context.label for context in found] == ["river"] * 4 + ["1"] * 3 + [None, None]
    assert {context.word for context in found} == {"null"}


def test_the_word_may_come_from_elsewhere(tmp_path):
    assert contexts(tmp_path, "context,start,end\nA Bank.,2,6\n")[0].word == "bank"
    assert contexts(tmp_path, "text,label\nA bank.,x\n", word="bank")[0].word == "bank"
    with pytest.raises(UnreadableFile, match='Add a column called "word"'):
        contexts(tmp_path, "text,label\nA bank.,x\n")
    with pytest.raises(UnreadableFile, match="The header has: word, other"):
        contexts(tmp_path, "word,other\nbank,A bank.\n")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", RUSSE, True),
        ("a.jsonl", '{"WORD": "bank", "Context": "A bank."}', True),
        ("a.xml", SENSEVAL, True),
        ("a.csv", "keyword,text\nmoney,An article.\n", False),
        ("a.txt", "A word, in context, is a sentence.\n", False),
        ("a.csv", "", False),
        ("a.csv", "context,start,end\nA mill.,2,6\n", True),
        ("a.csv", "text,start,end\nA mill.,2,6\n", True),
        ("a.csv", "text,start,end\nAn old mill.,1200,3400\n", False),
        ("a.csv", "target,text\nmill,Two mills.\n", True),
        ("a.csv", "target,text\n1,A mill since 1901.\n", False),
    ],
    ids=range(11),
)
def test_context_tables_are_told_from_corpora(tmp_path, name, content, expected):
    assert is_context_table(save(tmp_path / name, content)) is expected


@pytest.mark.parametrize(
    ("positions", "span", "note"),
    [
        *((lone, (26, 30), "") for lone in ("26", "27", "26.0", "6")),
        ("NA", None, ""),
        ("Aug-04", (4, 8), "a date"),
        ("2021-04-08", (4, 8), "a date"),
        ("90-94", None, "fit no word"),
        ("soon", None, "fit no word"),
        ("22-25", (26, 30), "point at “old”; took the nearest mention"),
    ],
)
def test_positions_that_need_care(tmp_path, positions, span, note):
    content = f"word,context,positions\nmill,The mill is beside an old mill.,{positions}\n"
    table = with_checked_targets(read_contexts(save(tmp_path / "a.csv", content)), Language("en"))
    assert table.contexts[0].span == span
    assert note in table.notes.get(0, "") and bool(table.notes) == bool(note)


def test_an_irregular_form_stays_the_target(tmp_path):
    content = "word,context,positions\ngo,She went to go.,4-8\ngo,She yede home.,4-8\n"
    table = with_checked_targets(read_contexts(save(tmp_path / "a.csv", content)), Language("en"))
    assert [context.span for context in table.contexts] == [(4, 8), (4, 8)]
    assert table.notes == {1: "the positions point at “yede”"}


def test_rows_have_the_numbers_that_a_spreadsheet_shows(tmp_path):
    content = 'My lines\n\nword,context,positions\nmill,"A\nmill.",\n,,\nmill,A mill.,90-94\n'
    table = read_contexts(save(tmp_path / "a.csv", content))
    assert table.numbers == [4, 6]
    assert "In row 6," in table.notices()[-1]
    assert table.part([1]).notices() == table.notices()[-1:]
    assert read_contexts(save(tmp_path / "a.xml", SENSEVAL)).number(0) == 1


@pytest.mark.parametrize(("sheets", "numbers"), [(1, [5]), (2, ["5 (Old)", "2 (New)"])])
def test_rows_of_a_workbook_name_their_sheet_if_there_are_several(tmp_path, sheets, numbers):
    book = openpyxl.Workbook()
    book.active.append(["Collected in May"])
    cells = {
        "Old": [[], [], ["word", "context"], [], ["mill", "The old mill stood by the weir."]],
        "New": [["Context", "Word"], ["A mill.", "mill"]],
    }
    for name in list(cells)[:sheets]:
        sheet = book.create_sheet(name)
        for row in cells[name]:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read_contexts(tmp_path / "a.xlsx").numbers == numbers


@pytest.mark.parametrize(
    ("header", "row", "word", "parts"),
    [
        ("word,left,form,right", "mill,A (,mills,'-based)", "mill", ("A (", "mills", "-based)")),
        ("word,left,form,right", "mill/VERB,They ,mill, it", "mill", ("They ", "mill", " it")),
        ("word,left,form,right", '"""Mill""",,Mill,.', "Mill", ("", "Mill", ".")),
        (
            "Line,Left context,KWIC,Right context",
            "7,An old,Mill,is",
            "mill",
            ("An old ", "Mill", " is"),
        ),
    ],
)
def test_a_concordance_is_joined_into_lines(tmp_path, header, row, word, parts):
    (line,) = contexts(tmp_path, f"{header},label\n{row},x\n")
    assert (line.word, line.parts, line.label) == (word, parts, "x")
    assert is_context_table(tmp_path / "a.csv")


def test_a_concordance_says_whose_labels_it_has(tmp_path):
    senses = ["1,farm,1", "1,farm,0", "2,works,0", "2,works,1", "1,works,1", ",,0"]
    rows = "".join(f"mill,A ,mill,.,{sense}\n" for sense in senses)
    content = f"word,left,form,right,sense_id,label,labelled\n{rows}"
    guessed, edited = read_contexts(save(tmp_path / "a.csv", content)).label_notices()
    assert "In 2 rows the label may be" in guessed
    assert "disagree in row 6." in edited
