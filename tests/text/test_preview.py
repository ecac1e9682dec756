import gzip
import json

import pytest

from tests.corpora import spanish, write_texts
from wsi_core.reading.finding import find_sources
from wsi_core.text.blocks import read_sources
from wsi_core.text.language import Language
from wsi_core.text.preview import preview
from wsi_core.workers import Workers


@pytest.mark.parametrize("name", ["large.jsonl", "large.jsonl.gz"])
def test_one_large_file_is_sized_from_its_start_and_read_with_progress(tmp_path, name):
    texts = [spanish(5, seed) for seed in range(500)] * 30
    data = "\n".join(json.dumps({"id": 1, "text": text}) for text in texts).encode()
    (tmp_path / name).write_bytes(gzip.compress(data, 1) if name.endswith("gz") else data)
    sources = find_sources([tmp_path])
    seen = preview(sources)
    assert seen.words == pytest.approx(sum(len(text.split()) for text in texts), rel=0.2)
    assert seen.language.code == "es"
    shares = []
    read_sources(
        sources, tmp_path / "blocks", Language("es"), Workers(), lambda _, s: shares.append(s)
    )
    assert shares == sorted(shares)
    assert len(set(shares)) > 4


def test_a_few_files_stand_for_many_and_pictures_for_none(tmp_path):
    write_texts(tmp_path, 200)
    for number in range(30):
        (tmp_path / f"scan-{number}.png").write_bytes(bytes(range(256)) * 400)
    seen = preview(find_sources([tmp_path]))
    assert (seen.files, len(seen.skipped)) == (230, 30)
    assert seen.words == pytest.approx(200 * 128, rel=0.5)
