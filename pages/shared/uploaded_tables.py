"""Reading an uploaded table with the readers that the command line uses."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from streamlit.runtime.uploaded_file_manager import UploadedFile

from wsi_core.reading.sources import Source

MOST_MEGABYTES = 100


@contextmanager
def uploaded_source(upload: UploadedFile) -> Iterator[Source]:
    """The upload as a file that lasts for the block. Its own name never becomes a path."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "upload"
        path.write_bytes(upload.getbuffer())
        yield Source.of_file(path, upload.name)
