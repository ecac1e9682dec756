from email.message import EmailMessage

import pytest

from tests.reading.samples import documents, read, save

SRT = """1
00:00:01,000 --> 00:00:02,000
{\\an8}<i>Take the road</i>

2
00:00:02,500 --> 00:00:04,000
to the mill.
- [sighs] Why?

3
00:00:30,000 --> 00:00:31,000
Go.
"""
VTT = """WEBVTT

first
00:01.000 --> 00:02.000 align:start
<v Ann>Take<00:01.200><c> the</c><00:01.500> road

NOTE not said

second
00:02.000 --> 00:04.000
Take the road
to the mill.&nbsp;[sighs] Why?

00:30.000 --> 00:31.000
Go.
"""
ASS = """[Script Info]
[V4+ Styles]
[Events]
Dialogue: 0,0:00:30.00,0:00:31.00,Default,,0,0,0,,Go.
Comment: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,not said
Dialogue: 0,0:00:01.00,0:00:04.00,Default,,0,0,0,,{\\i1}Take the road\\Nto the mill. (SIGHS) Why?
"""
SBV = """0:00:01.000,0:00:04.000
Take the road to the mill. [sighs] Why?

0:00:30.000,0:00:31.000
Go.
"""


@pytest.mark.parametrize(
    ("suffix", "content"),
    [("srt", SRT), ("txt", SRT), ("vtt", VTT), ("ass", ASS), ("sbv", SBV)],
    ids=["srt", "txt", "vtt", "ass", "sbv"],
)
def test_subtitles_give_what_is_said(tmp_path, suffix, content):
    text, (loss,) = read(save(tmp_path / f"a.{suffix}", content.replace("\n", "\r\n")))
    assert text == "Take the road to the mill. Why?\nGo."
    assert "sounds" in loss


def test_a_message_gives_its_own_text_once(tmp_path):
    message = EmailMessage()
    message["Subject"], message["Date"] = "Café", "Tue, 3 May 2005 10:00:00 +0000"
    message.set_content("The café is shut.\n\nBo wrote:\n> Is it?\n\n-- \nAl", cte="base64")
    message.add_alternative("<p>The café is shut.</p>", subtype="html")
    message.add_attachment("Menu", filename="menu.txt")
    path = save(tmp_path / "a.eml", message.as_bytes())
    (document,) = documents(path)
    assert document.text == "The café is shut."
    assert (document.meta["title"], document.meta["year"]) == ("Café", "2005")
    assert [loss.split()[0] for loss in read(path)[1]] == ["Quoted", "Attachments"]


def test_a_mailbox_outlives_a_bad_message(tmp_path):
    start = "From al Tue May  3 10:00:00 2005\nFrom: Zoë\nContent-Type: text/{}; charset=utf-8\n\n"
    bodies = [("plain", b">From here on."), ("plain", b"caf\xe9 x"), ("html", b"<p>A <b>b</b></p>")]
    content = b"".join(start.format(kind).encode() + body + b"\n\n" for kind, body in bodies)
    path = save(tmp_path / "a.mbox", content)
    found = [(document.text, document.meta["author"]) for document in documents(path)]
    assert found == [("From here on.", "Zoë"), ("A b", "Zoë")]
    assert "cannot be decoded: 1" in read(path)[1][0]
