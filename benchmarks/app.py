"""How long a person waits in the app, measured in Chromium.

    python -m benchmarks.app DATA_FOLDER [--model DIR] [--parts start,words] [--seconds 300]

Without --model, it builds one from DATA_FOLDER/corpora/enwiki, in which every word is new. The
start is timed on the bundled model. --seconds is how long ten sessions explore at once.
"""

import argparse
import random
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from playwright.sync_api import Browser, Locator, Page

import wsi_core
from benchmarks.browsing import chromium, new_tab, served, wait_for_tree
from wsi_core.reading.labels import word_list

PARTS = "start", "words", "edits", "discover", "crowd"
SESSIONS = 10
NEW_WORDS = 30
GLANCE = 1000  # ms at each word, by when the rest of its lines are being read
LARGE_WORD = 100_000  # mentions

# From the next event of a type until the frame after a condition holds, by the page's own clock.
_STOPWATCH = """([type, condition]) => {
  const isMet = new Function(`return ${condition}`);
  window.lap = new Promise((resolve) => addEventListener(type, ({ timeStamp }) => {
    const check = () => isMet()
      ? setTimeout(() => resolve((performance.now() - timeStamp) / 1000))
      : requestAnimationFrame(check);
    requestAnimationFrame(check);
  }, { once: true, capture: true }));
}"""
_LINES = "document.querySelector('.st-key-concordance [data-testid*=Isolated]')?.shadowRoot"
_SETTLED = (
    "document.querySelector('.explorer').ariaBusy === 'false' && "
    f"{_LINES}?.querySelector('.concordance').ariaBusy === 'false'"
)
# A new k in every frame, as in the fastest possible drag.
_DRAG = """async (frames) => {
  const slider = document.querySelector('[data-part=slider]');
  slider.dispatchEvent(new Event('pointerdown'));
  const start = performance.now();
  for (let frame = 0; frame < frames; frame++) {
    slider.value = 1 + Math.abs((frame % (2 * slider.max - 2)) - slider.max + 1);
    slider.dispatchEvent(new Event('input'));
    await new Promise((resolve) => requestAnimationFrame(() => resolve()));
  }
  const rate = (1000 * frames) / (performance.now() - start);
  dispatchEvent(new Event('pointerup'));
  return rate;
}"""


def first_paint(browser: Browser, home: Path) -> float:
    page, start = new_tab(browser), time.perf_counter()
    with served("english", home) as (url, _):
        page.goto(url, wait_until="commit")
        wait_for_tree(page)
        seconds = time.perf_counter() - start
    page.close()
    return seconds


def ask(page: Page, word: str) -> None:
    """Type a word and press Enter. `lap` then times its tree, network, cards and lines."""
    box = page.get_by_label("Word", exact=True)
    box.fill(word)
    shown = f"[data-word={word}]"
    condition = (
        f"document.querySelectorAll('{shown}').length === 3 && {_LINES}?.querySelector('{shown}')"
    )
    page.evaluate(_STOPWATCH, ["keydown", condition])
    box.press("Enter")


def lap(page: Page) -> float:
    return page.evaluate("Promise.race([lap, new Promise((_, no) => setTimeout(no, 60000))])")


def time_edits(page: Page) -> dict[str, float]:
    def timed(control: Locator, choice: int | None = None) -> float:
        page.evaluate(_STOPWATCH, ["click" if choice is None else "input", _SETTLED])
        if choice is None:
            control.click()
        else:
            control.select_option(index=choice)
        return lap(page)

    def button(name: str) -> Locator:
        return page.get_by_role("button", name=name, exact=True).first

    seconds = {"keep": timed(button("Keep this cut"))}
    button("Edit").click()
    page.get_by_label("Label", exact=True).first.fill("a label")
    seconds["rename"] = timed(page.get_by_label("Definition").first)
    seconds["split"] = timed(button("Split"))
    seconds["reorder"] = timed(button("Move down"))
    seconds["move a line"] = timed(page.get_by_label("Move this line to…").first, 2)
    seconds["star"] = timed(button("Star as an example"))
    seconds["merge"] = timed(page.locator("[aria-label='Merge into…']:visible"), 1)
    seconds["undo"] = timed(button("Undo"))
    seconds["teach (retags every line)"] = timed(button("Teach the tagger"))
    return seconds


def crowd(browser: Browser, url: str, pid: int, words: list[str], seconds: float) -> None:
    window = browser.new_context()  # each tab is a session; they share only the scripts
    window.set_default_timeout(120_000)
    pages, errors = [window.new_page() for _ in range(SESSIONS)], list[object]()
    for page in pages:
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(url)
        wait_for_tree(page)
    server, memory, asked = psutil.Process(pid), [], 0
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        for page in pages:
            ask(page, words[asked % len(words)])
            asked += 1
        for page in pages:
            lap(page)
            page.locator("[data-part=slider]").press("ArrowRight")
            errors += page.get_by_test_id("stException").all_inner_texts()
        usage = server.memory_info()
        memory.append((usage.rss - getattr(usage, "shared", 0)) / 1e6)  # without mapped files
    course = ", ".join(f"{memory[(len(memory) - 1) * step // 5]:.0f}" for step in range(6))
    print(f"{SESSIONS} sessions for {seconds:g} s: {asked} words, {len(errors)} errors")
    print(f"  the server's own memory, at even steps: {course} MB")


def time_words(page: Page, words: list[str]) -> None:
    print(f"drag: {page.evaluate(_DRAG, 120):.0f} frames a second, each with a new cut")
    laps = []
    for word in words:
        ask(page, word)
        laps.append(lap(page))
        page.wait_for_timeout(GLANCE)
    median, slow = np.percentile(laps, [50, 95])
    print(f"another word: median {median:.2f} s, 95th percentile {slow:.2f} s")


def explore(browser: Browser, model: wsi_core.Model, home: Path, args: argparse.Namespace) -> None:
    vocabulary = model.vocabulary
    words = [word for word in vocabulary.words(5000) if word.isascii() and word.isalpha()]
    large = min(words, key=lambda word: abs(vocabulary.counts[vocabulary.ids[word]] - LARGE_WORD))
    random.Random(0).shuffle(words)
    with served(str(model.path), home) as (url, pid):
        page = new_tab(browser)
        page.goto(url)
        wait_for_tree(page)
        if "words" in args.parts:
            time_words(page, words[:NEW_WORDS])
        if "edits" in args.parts:
            ask(page, large)
            count = vocabulary.counts[vocabulary.ids[large]]
            print(f"{large}, with {count:,} mentions: on screen in {lap(page):.2f} s")
            for edit, took in time_edits(page).items():
                print(f"  {edit}: {took:.2f} s")
        if "discover" in args.parts and model.forest:
            started = time.perf_counter()
            page.get_by_role("link", name="Discover").click()
            page.locator(".ranking a").first.wait_for()
            print(f"Discover opens in {time.perf_counter() - started:.2f} s")
        page.close()
        if "crowd" in args.parts:
            crowd(browser, url, pid, words[NEW_WORDS:], args.seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--parts", type=word_list, default=PARTS)
    parser.add_argument("--seconds", type=float, default=15)
    args = parser.parse_args()
    with TemporaryDirectory() as scratch, chromium() as browser:
        home = Path(scratch)
        for run in ("first", "later") if "start" in args.parts else ():
            print(f"wsi to a painted tree, {run} run: {first_paint(browser, home):.1f} s")
        if args.model:
            model = wsi_core.load(args.model)
        else:
            model = wsi_core.build(args.data / "corpora" / "enwiki", out=home / "enwiki")
        explore(browser, model, home, args)


if __name__ == "__main__":
    main()
