"""Take the screenshots in docs/images.

    python -m benchmarks.screenshots [--model DIR] [--word WORD] [--out DIR]

The bundled model is the default; one with its whole corpus has more lines to show.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page

from benchmarks.browsing import chromium, new_tab, served, wait_for_tree

IMAGES = Path(__file__).parents[1] / "docs" / "images"
OTHER_PAGES = (
    "topics",
    "discover",
    "tag",
    "boundaries",
    "classifier",
    "dictionary",
    "inventory",
    "corpora",
)
_IS_STILL = """() => document.querySelector('[data-test-script-state=notRunning] h1')
  && !document.querySelector('[data-testid=stSkeleton], [aria-busy=true]')"""


def shoot(page: Page, path: Path) -> None:
    for _ in range(2):  # a drawn page may yet load a chart's script
        page.wait_for_function(_IS_STILL)
        page.wait_for_timeout(1000)
    page.mouse.move(0, 0)
    page.screenshot(path=path)
    print(path)


def scroll_to(page: Page, selector: str) -> None:
    page.locator(selector).evaluate(
        "(node) => { node.style.scrollMarginTop = '5rem'; node.scrollIntoView(); }"
    )


def tour(browser: Browser, url: str, word: str, out: Path) -> None:
    page = new_tab(browser, device_scale_factor=1.5)
    page.goto(f"{url}/?word={word}")
    wait_for_tree(page)
    shoot(page, out / "senses.png")

    page.get_by_role("button", name="Edit", exact=True).first.click()
    page.get_by_role("button", name="Keep this cut").click()
    page.emulate_media(color_scheme="dark")
    shoot(page, out / "correcting.png")
    page.emulate_media(color_scheme="light")

    for line in (2, 3):
        page.get_by_label("Select line").nth(line).click()
    scroll_to(page, ".st-key-tab")
    shoot(page, out / "lines.png")

    for name in OTHER_PAGES:
        page.goto(f"{url}/{name}")
        shoot(page, out / f"{name}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="english")
    parser.add_argument("--word", default="bank")
    parser.add_argument("--out", type=Path, default=IMAGES)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    with (
        TemporaryDirectory() as home,
        served(args.model, Path(home)) as (url, _),
        chromium() as browser,
    ):
        tour(browser, url, args.word, args.out)


if __name__ == "__main__":
    main()
