"""Which encoding some bytes are in, and what to say when they are not."""

import codecs
import io

import chardet

from wsi_core.errors import UnreadableFile, WsiError

# With the code pages of DOS and mainframes among the choices, short Windows files are misread.
_ERAS = chardet.EncodingEra.ALL & ~(chardet.EncodingEra.DOS | chardet.EncodingEra.MAINFRAME)


def codec_named(name: str) -> str:
    """Python's name for an encoding that a person has chosen."""
    try:
        io.TextIOWrapper(io.BytesIO(), name)  # unlike a lookup, this refuses "zlib" and "hex"
    except (LookupError, ValueError):
        raise WsiError(
            f"{name!r} is not a known encoding. Choose one such as utf-8, cp1252, iso-8859-2 or "
            "gb18030 (--encoding)."
        ) from None
    return codecs.lookup(name).name


def encoding_of(data: bytes, chosen: str = "") -> str:
    if chosen:
        codec = codec_named(chosen)
        return "utf-8-sig" if codec == "utf-8" and data.startswith(codecs.BOM_UTF8) else codec
    detected = chardet.detect(
        data, max_bytes=len(data) or 1, encoding_era=_ERAS, compat_names=False
    )["encoding"]
    if detected is None:
        raise UnreadableFile(
            "this is a binary file, not text in a known format. "
            "Leave it out, or save it as plain text."
        )
    if detected != "utf-8":
        _refuse_mixture(data)
    return "utf-8" if detected == "ascii" else detected


def undecodable(error: UnicodeDecodeError) -> str:
    before = error.object[max(0, error.start - 30) : error.start].decode(error.encoding, "ignore")
    # All of Python's one-byte codecs call themselves "charmap".
    encoding = "in its encoding" if error.encoding == "charmap" else error.encoding
    return (
        f"the byte 0x{error.object[error.start]:02X} after {before!r} is not valid {encoding}, so "
        "the file is cut short, mixes encodings or is in another one. Mend that byte, or choose "
        "the encoding (--encoding)."
    )


def _refuse_mixture(data: bytes) -> None:
    """No encoding reads UTF-8 with a stray byte right, yet a detector always names one."""
    if data.isascii():
        return
    text = data.decode("utf-8", "replace")
    stray = text.count("\ufffd")
    if len(text) - len(text.encode("ascii", "ignore")) >= 2 * stray:
        codecs.getincrementaldecoder("utf-8")().decode(data)  # raises at the first stray byte
