"""From a key on the Classify page to the next photo and everyone's new answers, beside classifying from nothing.

The vectors are mixtures of real ones, and the classes are the first lines of a list.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks import stock
from benchmarks.harness import compare, run, timed, wikisight
from benchmarks.stock import COLLECTION
from tests.browser import chromium, page_at, serving
from wikisight import Library


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the photos whose vectors are mixed, with flowers/classes.csv")
    parser.add_argument("--images", type=int, default=50_000)
    parser.add_argument("--rounds", type=int, default=15)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Library(Path(folder) / "library") as library:
        vectors = stock.mixtures(stock.real_vectors(arguments.data), arguments.images)
        stock.stock_files(library, Path(folder).resolve() / "photos", vectors)
        classes = library.ingest_classes(arguments.data / "flowers" / "classes.csv", "listed")
        library.classify(library.preview(library.items()[0].item_id), classes="listed")
        command = wikisight(library.location, "classify", "--collection", COLLECTION, "--classes", "listed")
        print(f"The first `classify`: {run(command).seconds:.2f} s. A second: {run(command).seconds:.2f} s.")
        with (
            serving(["-m", "wikisight", "--db", library.location, "ui", "--port", "0"]) as (page, _),
            chromium() as browser,
        ):
            tab, answered = browser.new_page(viewport={"width": 1400, "height": 1000}), iter(range(1, 10**6))

            def answer() -> None:
                """In turn, the guess and the next choice."""
                count = next(answered)
                keys = tab.eval_on_selector_all(".options button", "all => all.map(each => each.dataset.key)")
                tab.keyboard.press(keys[count % 2 % len(keys)])
                tab.wait_for_function(f"document.body.innerText.includes(', {count} named by a person')")
                tab.wait_for_selector("[data-test-script-state=notRunning]")

            tab.goto(page_at(page, "classify"))
            tab.wait_for_selector(".group")
            title = f"{arguments.images:,} photos, {len(classes)} classes"
            compare(title, {"a key, to new answers on the page": lambda: timed(answer)}, arguments.rounds)


if __name__ == "__main__":
    main()
