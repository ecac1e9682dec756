"""E-mail: one message, or a mailbox of them. Each message is a document."""

import email.policy
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from email.message import Message
from email.utils import parsedate_to_datetime

from wsi_core.errors import UnreadableFile, WsiError
from wsi_core.reading import limits
from wsi_core.reading.documents import Document
from wsi_core.reading.encodings import encoding_of
from wsi_core.reading.metadata import described
from wsi_core.reading.plain import paragraphs
from wsi_core.reading.streams import Stream, bounded_lines
from wsi_core.reading.web import parse_html, text_of

_SEPARATOR = re.compile(rb"From \S+ .*\d\d:\d\d.*\d{4}")
_ESCAPED_FROM = re.compile(r"^>(?=From )", re.MULTILINE)
_QUOTED = re.compile(
    r"^(?:.*:[ \t]*+\n++)?(?:>.*+\n?)++|^(?:-- ++$|[ \t]*+-++ ?Original Message ?-++$)(?s:.*)",
    re.MULTILINE,
)
_HTML_QUOTES = "//blockquote[@type='cite'] | //*[contains(@class, 'gmail_quote')]"
_HEADERS = {"title": "subject", "author": "from", "to": "to"}
_LOSSES = {
    "quotes": "Quoted replies and signatures were left out.",
    "attachments": "Attachments left out: {}. Save them as files to read them.",
    "undecodable": "Messages left out because their text cannot be decoded: {}. "
    "Choose the encoding (--encoding).",
}


def read_mail(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    is_mailbox, left_out = bool(_SEPARATOR.match(stream.head)), Counter[str]()
    for data in _messages(stream) if is_mailbox else [stream.whole()]:
        message = email.message_from_bytes(data)
        try:
            text = "\n".join(_texts(message, stream.chosen_encoding, left_out))
        except (UnicodeError, UnreadableFile):
            if not is_mailbox:
                raise
            left_out["undecodable"] += 1
        else:
            yield Document(text.strip(), described(meta, _fields(message)))
    for kind, count in (+left_out).items():
        stream.lose(_LOSSES[kind].format(count))


def _messages(stream: Stream) -> Iterator[bytes]:
    """The standard library reads a mailbox only from a path, and this one may be packed."""
    message = bytearray()
    for line in bounded_lines(stream):
        if message and _SEPARATOR.match(line):
            yield bytes(message)
            message.clear()
        message += line
        if len(message) > limits.RECORD:
            raise limits.too_large("one message", limits.RECORD)
    yield bytes(message)


def _texts(part: Message, chosen: str, left_out: Counter[str]) -> Iterator[str]:
    kind = part.get_content_type()
    if part.get_content_disposition() == "attachment":
        left_out["attachments"] += 1
    elif part.is_multipart():
        inner = [each for each in part.get_payload() if isinstance(each, Message)]
        if kind == "multipart/alternative":  # one text in several forms
            plain = [each for each in inner if each.get_content_type() == "text/plain"]
            inner = [each for each in plain if str(each.get_payload()).strip()][:1] or inner[-1:]
        for each in inner:
            yield from _texts(each, chosen, left_out)
    elif kind not in ("text/plain", "text/html"):
        left_out["attachments"] += 1
    elif isinstance(data := part.get_payload(decode=True), bytes) and data.strip():
        encoding = _encoding(data, chosen, part.get_content_charset(""))
        if kind == "text/html":
            root = parse_html(data, encoding)
            for quote in root.xpath(_HTML_QUOTES):
                quote.clear(keep_tail=True)
                left_out["quotes"] += 1
            yield "".join(text_of(root)).strip()
        else:
            text = _ESCAPED_FROM.sub("", re.sub(r"\r\n?", "\n", data.decode(encoding)))
            text, quotes = _QUOTED.subn("\n", text)
            left_out["quotes"] += quotes
            yield paragraphs(text)


def _encoding(data: bytes, chosen: str, declared: str) -> str:
    if not chosen and declared != "us-ascii":  # which mailers write when they do not know
        with suppress(WsiError):
            return encoding_of(data, declared)
    return encoding_of(data, chosen)


def _fields(message: Message) -> dict[str, str]:
    headers = {name.lower(): value for name, value in message.raw_items()}
    # Each is decoded as a subject is, since the strict parser of addresses fails on real mail.
    fields = {
        name: str(email.policy.default.header_fetch_parse("Subject", headers.get(header, "")))
        for name, header in _HEADERS.items()
    }
    with suppress(ValueError, OverflowError):
        fields["date"] = parsedate_to_datetime(headers.get("date", "")).date().isoformat()
    return fields
