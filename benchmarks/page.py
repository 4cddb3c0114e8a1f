"""From Enter to a drawn grid on the Search page, beside a Streamlit page that only draws the same thumbnails.

Goal: within 1 s, with 10,000 images. The thumbnails are crops of the demo's photos, and the vectors are mixtures of
real ones. The queries go through the real model, and none is asked twice.
"""

import argparse
import pickle
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from playwright.sync_api import Page

from benchmarks import stock
from benchmarks.harness import Measured, compare
from tests.browser import chromium, serving
from wikisight import Library
from wikisight.encoders.imagenet import seen_classes
from wikisight.ui.pages.search import PER_PAGE

# Timed in the browser, up to the frame after the one in which every new picture is there.
STOPWATCH = """([selector, count]) => {
    const pictures = () => [...document.querySelectorAll(selector)];
    const sources = () => pictures().map((picture) => picture.src.slice(-60)).join();
    const before = sources();
    window.drawn = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
        const look = () => {
            const whole = pictures().filter((picture) => picture.complete && picture.naturalWidth).length === count;
            const done = () => resolve((performance.now() - timeStamp) / 1000);
            requestAnimationFrame(whole && sources() !== before ? done : look);
        };
        look();
    }, { once: true, capture: true }));
}"""


def serve_baseline(answers: Path) -> None:
    """It runs on the same server, with the same settings."""
    import socket

    import streamlit as st

    from wikisight.ui.server import run

    thumbnails = pickle.loads(answers.read_bytes())

    def script() -> None:
        st.set_page_config(layout="wide")
        if query := st.text_input("Search"):
            st.image(thumbnails[query], width=190)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        print(f"http://127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr)
        run(script, listener)


def searcher(tab: Page, address: str, pictures: str, queries: Sequence[str]) -> Callable[[], Measured]:
    left = iter(queries)

    def search() -> Measured:
        tab.bring_to_front()
        tab.get_by_role("textbox", name="Search").fill(next(left))
        tab.wait_for_selector("[data-test-script-state=notRunning]")
        tab.evaluate(STOPWATCH, [pictures, PER_PAGE])
        tab.keyboard.press("Enter")
        return Measured(tab.evaluate("window.drawn"))

    tab.goto(address)
    tab.wait_for_timeout(3000)  # For the pictures that Search shows before it is asked anything.
    search()  # The model loads while a user is still typing, so the first query does not count.
    return search


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="?", help="the real photos whose vectors are mixed")
    parser.add_argument("--images", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--baseline", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.baseline:
        serve_baseline(arguments.baseline)
        return
    queries = [f"a {each.names[0]}" for each in seen_classes()[:: 1000 // (arguments.rounds + 1)]]
    with tempfile.TemporaryDirectory() as folder, Library(Path(folder) / "library") as library:
        vectors = stock.mixtures(stock.real_vectors(arguments.photos), arguments.images)
        stock.stock_files(library, Path(folder).resolve() / "photos", vectors)
        found = {query: library.cards([hit.item_id for hit in library.search(query, k=PER_PAGE)]) for query in queries}
        answers = Path(folder) / "answers"
        answers.write_bytes(pickle.dumps({query: [card.thumbnail for card in its] for query, its in found.items()}))
        with (
            serving(["-m", "benchmarks.page", "--baseline", answers]) as (baseline, _),
            serving(["-m", "wikisight", "--db", library.location, "ui", "--port", "0"]) as (page, _),
            chromium() as browser,
        ):
            tabs = [browser.new_page(viewport={"width": 1400, "height": 1000}) for _ in range(2)]
            contenders = {
                "Streamlit, only drawing the thumbnails": searcher(
                    tabs[0], baseline, "[data-testid=stMain] img", queries
                ),
                "wikisight ui": searcher(tabs[1], page, ".tile img", queries),
            }
            title = f"Enter to {PER_PAGE} drawn pictures, of {arguments.images:,} with mixtures of real vectors"
            compare(title, contenders, arguments.rounds)


if __name__ == "__main__":
    main()
