"""How much an input may hold. Each limit is far above real use; docs/formats.md states them."""

from wsi_core.errors import UnreadableFile

MEGABYTE = 1 << 20

PIECE = 4_000_000  # characters in one Document
RECORD = 128 * MEGABYTE  # one row, or one line of JSON
WHOLE_FILE = 1024 * MEGABYTE  # a format that cannot be streamed
UNPACKED = 100 * MEGABYTE  # up to here, any ratio is allowed
RATIO = 200  # prose packs 3 to 6 times, and annotated text up to 30 times
ARCHIVE_DEPTH = 3
XML_DEPTH = 256  # these two are libxml2's own
HTML_DEPTH = 2048


def check_unpacked(unpacked: int, stored: int) -> None:
    if unpacked > max(UNPACKED, RATIO * stored):
        raise UnreadableFile(
            f"it unpacks to over {RATIO} times its size, which real text does not. "
            "If you trust it, unpack it yourself and give the unpacked files."
        )


def too_large(what: str, limit: int) -> UnreadableFile:
    return UnreadableFile(f"{what} is over the limit of {limit // MEGABYTE:,} MB. Split it up.")


def too_deep(limit: int) -> UnreadableFile:
    return UnreadableFile(
        f"its tags are nested more than {limit} deep. Close them, or save it as plain text."
    )
