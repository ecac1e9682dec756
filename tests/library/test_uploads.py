from io import BytesIO

import pytest

from tests.corpora import contents
from wsi_core import WsiError
from wsi_core.library.uploads import Upload


def upload(*files):
    return Upload((name, BytesIO(data)) for name, data in files)


def test_every_file_is_kept_inside_the_folder_until_it_is_dropped(home):
    kept = upload(("a.txt.gz", b"1"), ("a.txt.gz", b"2"), ("../../b.txt", b"3"), ("C:\\c?", b"4"))
    expected = {"a.txt.gz": b"1", "a (2).txt.gz": b"2", "b.txt": b"3", "C_/c_": b"4"}
    assert contents(kept.folder) == expected
    del kept
    assert not contents(home)


def test_a_bundle_is_unpacked_only_if_whole(home):
    bundle = '[["top/año.txt", 3], ["top/1900/b.txt", 2]]\nx\nyzz'.encode()
    kept = upload(("top.2-files", bundle))
    assert contents(kept.folder) == {"año.txt": b"x\ny", "1900/b.txt": b"zz"}
    with pytest.raises(WsiError, match="did not arrive whole"):
        upload(("top.2-files", bundle[:-1]))
