import pytest

from tests.reading.samples import read, save
from wsi_core.errors import UnreadableFile, WsiError

POLISH = "Wczoraj wzięliśmy łódź i popłynęliśmy wzdłuż brzegu, aż słońce zaszło za wzgórzem."
FRENCH = "L’été dernier, nous étions assis près de la forêt, à côté d’une très vieille église."


@pytest.mark.parametrize(("text", "encoding"), [(POLISH, "iso8859-2"), (FRENCH, "mac-roman")])
def test_old_encodings_are_detected(tmp_path, text, encoding):
    assert read(save(tmp_path / "a.txt", text.encode(encoding))) == (text, [])


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.html", '<html><meta charset="iso-8859-2"><p>{}'),
        ("a.xml", '<?xml version="1.0" encoding="iso-8859-2"?><TEI><p>{}</p></TEI>'),
        ("a.eml", "Content-Type: text/plain; charset=iso-8859-2\n\n{}"),
    ],
)
def test_a_declaration_counts_unless_an_encoding_is_chosen(tmp_path, name, template):
    content = template.format("ślad")
    assert read(save(tmp_path / name, content.encode("iso8859-2")))[0] == "ślad"
    assert read(save(tmp_path / name, content.encode("cp1250")), "windows-1250")[0] == "ślad"


def test_choosing_utf8_allows_for_a_byte_order_mark(tmp_path):
    assert read(save(tmp_path / "a.txt", "café".encode("utf-8-sig")), "UTF8")[0] == "café"


@pytest.mark.parametrize("name", ["a.txt", "a.html", "a.xml"])
@pytest.mark.parametrize("chosen", ["", "utf-8"])
def test_a_stray_byte_is_named(tmp_path, name, chosen):
    path = save(tmp_path / name, b"<p>It\x92s " + FRENCH.encode() + b"</p>")
    with pytest.raises(UnreadableFile, match=r"0x92 after '<p>It'.*--encoding"):
        read(path, chosen)


@pytest.mark.parametrize("name", ["klingon", "zlib"])
def test_an_unknown_encoding_is_not_the_fault_of_the_file(tmp_path, name):
    with pytest.raises(WsiError, match=f"'{name}' is not a known encoding") as raised:
        read(save(tmp_path / "a.txt", "text"), name)
    assert not isinstance(raised.value, UnreadableFile)
