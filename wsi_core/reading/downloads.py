"""Fetch a URL into the cache, again whenever the server's copy may have changed."""

import hashlib
import json
import mimetypes
import re
import shutil
from datetime import timedelta
from email.message import Message
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import IO
from urllib.parse import unquote, urlsplit

import requests

from wsi_core.errors import WsiError
from wsi_core.progress import Progress, silent
from wsi_core.reading.limits import MEGABYTE
from wsi_core.storage.files import new_file
from wsi_core.storage.home import cache_folder

_TIMEOUT = 60  # seconds of silence
# Wikimedia refuses Python's own name.
_HEADERS = {"User-Agent": "wsi-explorer (Sense Explorer, a corpus tool)"}


def download(url: str, *, progress: Progress = silent) -> Path:
    """The path of a whole and current copy of `url`."""
    try:
        with requests.get(url, headers=_HEADERS, stream=True, timeout=_TIMEOUT) as response:
            if not response.ok:
                answer = f"{response.status_code} {response.reason}"
                raise WsiError(f"{url} answers {answer}. Check the address.")
            headers = Message()
            for name, value in response.headers.items():
                headers[name] = value
            path = _place(url, headers)
            note = path.with_name(".version")
            version = _version(headers)
            if not (version and path.exists() and note.exists() and note.read_text() == version):
                note.unlink(missing_ok=True)
                with new_file(path) as file:
                    _copy(response, file, path, progress)
                note.write_text(version)
            return path
    except requests.exceptions.ChunkedEncodingError as error:
        raise WsiError(f"The download of {url} was cut short. Try again.") from error
    except (OSError, ValueError) as error:
        raise WsiError(
            f"{url} cannot be downloaded ({_first_cause(error)}). Check the address, "
            "the connection and the free disk space."
        ) from error


def _first_cause(error: BaseException) -> object:
    while error.__context__:
        error = error.__context__
    return getattr(error, "strerror", None) or error


def _place(url: str, headers: Message) -> Path:
    """A folder for each URL, and in it a name whose suffix tells the format."""
    address = urlsplit(url)
    name = headers.get_filename() or unquote(address.path.rstrip("/").rpartition("/")[2])
    name = re.sub(r"[^\w.-]+", "_", name)[-100:].strip("._") or "index"
    if "." not in name:
        name += mimetypes.guess_extension(headers.get_content_type()) or ""
    host = re.sub(r"[^\w.-]+", "_", address.hostname or "")[-60:]
    key = hashlib.sha256(url.encode()).hexdigest()[:12]
    return cache_folder() / "downloads" / f"{host}-{key}" / name.removesuffix(".bin")


def _version(headers: Message) -> str:
    """What tells this copy from any other, or "" if the server gives nothing to rely on."""
    if headers["Last-Modified"] or not headers["ETag"]:
        try:
            sent, changed = (parsedate_to_datetime(headers[n]) for n in ("Date", "Last-Modified"))
            # Dates count whole seconds, so a fresh file can change again and keep its date.
            if sent - changed < timedelta(minutes=1):
                return ""
        except (TypeError, ValueError):
            return ""
    return json.dumps([headers[name] for name in ("ETag", "Last-Modified", "Content-Length")])


def _copy(response: requests.Response, file: IO[bytes], path: Path, progress: Progress) -> None:
    stage, size = f"Downloading {path.name}", response.raw.length_remaining or 0
    if size > (free := shutil.disk_usage(path.parent).free):
        raise WsiError(
            f"{path.name} needs {size // MEGABYTE:,} MB and the disk has {free // MEGABYTE:,} MB "
            "free. Make room, or set WSI_HOME to a folder on another disk."
        )
    progress(stage, 0.0)
    for block in response.iter_content(MEGABYTE // 4):
        file.write(block)
        progress(stage, min(file.tell() / size, 1) if size else 0.0)
    progress(stage, 1.0)
