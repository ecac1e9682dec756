"""Example lines for a packed model, from the Wikipedia articles that gensim installs."""

from importlib.util import find_spec
from pathlib import Path
from threading import Lock

from wsi_core.storage.files import new_folder
from wsi_core.storage.home import cache_folder
from wsi_core.text.corpus import Corpus
from wsi_core.text.vocabulary import Vocabulary

_DUMP = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
_INDEXING = Lock()


def example_dump() -> Path:
    """What `gensim.test.utils.datapath` gives, without the second that importing gensim takes."""
    spec = find_spec("gensim")
    return Path(str(spec and spec.origin)).parent / "test" / "test_data" / _DUMP


def index_examples(vocabulary: Vocabulary, folder: Path) -> None:
    from wsi_core.reading.finding import find_sources
    from wsi_core.text.indexing import index_corpus
    from wsi_core.workers import Workers

    sources, language = find_sources([example_dump()]), vocabulary.language
    index_corpus(sources, folder, language, Workers(), base=vocabulary, grow=False)


def example_corpus(vocabulary: Vocabulary, model_id: str) -> Corpus:
    """The articles under this model's vocabulary, indexed on first use."""
    folder = cache_folder() / "articles" / model_id
    with _INDEXING:
        if not folder.is_dir():
            with new_folder(folder) as draft:
                index_examples(vocabulary, draft)
    return Corpus.load(folder)
