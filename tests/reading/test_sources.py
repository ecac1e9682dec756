import bz2
import gzip
import io
import lzma
import os
import pickle
import tarfile
import zipfile

import pytest

from tests.reading.samples import documents, save, texts
from wsi_core.errors import UnreadableFile, WsiError
from wsi_core.reading import limits
from wsi_core.reading.finding import find_sources
from wsi_core.reading.formats import read_source

FILES = {"news/1999-a.txt": b"River bank.", "poems/b.txt.gz": gzip.compress(b"Savings bank.")}


def names(*inputs):
    return [source.name for source in find_sources(inputs)]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.GNU_FORMAT) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"./{name}")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


@pytest.fixture
def corpus(tmp_path):
    for name, content in FILES.items():
        save(tmp_path / "corpus" / name, content)
    return tmp_path / "corpus"


def test_every_way_of_naming_the_files_gives_the_same_sources(corpus):
    files = [corpus / name for name in FILES]
    ways = [files, files[::-1], [corpus / "*/*"], [corpus / "**"], [corpus, *files, corpus]]
    for inputs in [*ways, [corpus / "poems", corpus / "news"], [f'"{corpus}"']]:
        assert find_sources(inputs) == find_sources([corpus])
    assert names(corpus) == list(FILES)
    assert pickle.loads(pickle.dumps(find_sources(files))) == find_sources(files)


def test_folders_of_the_same_name_stay_apart(tmp_path):
    folders = [save(tmp_path / side / "texts/a.txt", side).parent for side in ("old", "new")]
    assert names(*folders) == ["new/texts/a.txt", "old/texts/a.txt"]


def test_clutter_models_and_links_add_nothing(corpus):
    for name in (".DS_Store", "__MACOSX/a.txt", "~$a.docx", "out/model.json", "out/words.txt"):
        save(corpus / name, "x")
    (corpus / "news/loop").symlink_to(corpus)
    (corpus / "poems/again.txt").symlink_to(corpus / "news/1999-a.txt")
    assert names(corpus) == names(corpus / "*") == list(FILES)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.zip", zipped({**FILES, "__MACOSX/._a": b"\0", "news/": b""})),
        ("c.zip.gz", gzip.compress(zipped(FILES))),
        ("c.zip", zipped({"inner.zip": zipped(FILES)})),
        ("c.tar", tarred(FILES)),
        ("c.TGZ", gzip.compress(tarred(FILES))),
    ],
    ids=["zip", "zip.gz", "nested", "tar", "tgz"],
)
def test_an_archive_reads_like_its_folder(tmp_path, name, content):
    found = documents(save(tmp_path / name, content))
    assert [(d.text, d.meta["folder"], d.meta.get("year")) for d in found] == [
        ("River bank.", "news", "1999"),
        ("Savings bank.", "poems", None),
    ]


def test_a_replaced_file_is_read_afresh(tmp_path):
    path = save(tmp_path / "a.zip", zipped({"a.txt": "one"}))
    before, status = find_sources([path]), path.stat()
    assert texts(path) == ["one"]
    save(tmp_path / "b.zip", zipped({"a.txt": "two"})).replace(path)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert find_sources([path])[0].stamp != before[0].stamp
    assert texts(path) == ["two"]


@pytest.mark.parametrize("given", ["missing.txt", "*.nothing", "."])
def test_no_files_is_an_error(tmp_path, given):
    with pytest.raises(WsiError, match="no file"):
        find_sources([tmp_path / given])


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.txt.gz", gzip.compress),
        ("a.txt.bz2", bz2.compress),
        ("a.txt.xz", lzma.compress),
        ("a.zip", lambda data: zipped({"a.txt": data, "b.txt": data})),
        ("a.tgz", lambda data: gzip.compress(tarred({"a.txt": data}))),
    ],
)
def test_a_packed_file_cut_anywhere_is_refused(tmp_path, name, pack):
    text = " ".join(map(str, range(3000)))
    whole = pack(text.encode())
    assert texts(save(tmp_path / name, whole))[0] == text
    for size in (20, len(whole) // 2, len(whole) - 3):
        with pytest.raises(UnreadableFile, match=f"^{name}: .*cut short"):
            texts(save(tmp_path / name, whole[:size]))


def test_a_tar_cut_between_members_is_refused(tmp_path):
    with pytest.raises(UnreadableFile, match="cut short"):
        texts(save(tmp_path / "a.tar", tarred(FILES)[:1024]))


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.gz", gzip.compress),
        ("a.zip", lambda data: zipped({f"{n}.txt": data[: len(data) // 4] for n in range(4)})),
        ("a.docx", lambda data: zipped({"word/document.xml": data})),
    ],
)
def test_unpacking_is_limited(tmp_path, monkeypatch, name, pack):
    monkeypatch.setattr(limits, "UNPACKED", limits.MEGABYTE)
    with pytest.raises(UnreadableFile, match="200 times"):
        texts(save(tmp_path / name, pack(b"a" * 2 * limits.MEGABYTE)))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b" \n\n", "no text"),
        ("a.txt", bytes(range(256)) * 8, "binary"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(50), "binary"),
        ("a.doc", b"an old format", "Save it as DOCX"),
        ("a.zip", b"PK\x03\x04 and no more", "cut short"),
        ("a.zip", zipped({}), "empty"),
        *((f"a.{kind}", b"not what it says", "") for kind in ("pdf", "docx", "xlsx", "parquet")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_a_source_that_names_its_fault(corpus, name, content, cause):
    save(corpus / name, content)
    bad, *good = find_sources([corpus])
    with pytest.raises(UnreadableFile, match=f"^{name}: .*{cause}"):
        list(read_source(bad))
    assert [len(list(read_source(source))) for source in good] == [1, 1]
