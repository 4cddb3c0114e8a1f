"""Each verb at one size and at ten times that. What to look for is a cost that grows faster than its job.

A command's first run finds nothing derived, and its second a library in use, as does the call of `Library` after it.
Memory is the command's with its workers; the server stays up meanwhile, and is not counted.
"""

import argparse
import io
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import stock
from benchmarks.harness import Measured, compare, machine, run, timed, wikisight
from tests.browser import chromium, page_at, serving
from wikisight import Library
from wikisight.encoders.imagenet import seen_classes
from wikisight.ui.app import PAGES

CLASSES = "cat,dog,flower,boat,person"
CAPTIONS = 200
LABELS = """
INSERT INTO label (item_id, name, source, present)
SELECT id, name, 'table', position % (n + 2) = 0
FROM item, unnest('{cat,dog,boat}'::text[]) WITH ORDINALITY AS t (name, n)
"""
Verb = tuple[list[object], Callable[[], object] | None]


def verbs(library: Library, folder: Path) -> dict[str, Verb]:
    """Each as a command's arguments, and as a call."""
    photo, out, name = stock.sample_photos()[3], folder / "out", stock.COLLECTION
    photos, table, vectors = folder / "photos", folder / "table.csv", folder / "vectors.csv"
    of, one, tree = ["--collection", name], min(photos.glob("*/*.jpg")), folder / "sorted"
    named, imported = [*of, "--classes", CLASSES], ["--collection", "imported"]

    def report(kind: str, *options: str, **keywords: object) -> dict[str, Verb]:
        call = partial(getattr(library, f"report_{kind}"), name, **keywords)
        return {f"report {kind}": (["report", kind, *of, *options], call)}

    return {
        "status": (["status"], library.status),
        "ingest images, unchanged": (["ingest", "images", photos], partial(library.ingest_images, photos)),
        "search": (["search", "a cat"], partial(library.search, "a dog")),
        "search --label --fold": (
            ["search", "a cat", "--label", "cat", "--fold"],
            partial(library.search, "a dog", label="cat", fold=True),
        ),
        "describe": (["describe", photo], partial(library.describe, photo)),
        "tag": (["tag", photo, "--like", name], partial(library.tag, photo, name)),
        "classify": (["classify", *named], partial(library.classify, collection=name, classes=CLASSES)),
        "check": (["check", *named], partial(library.check, name, CLASSES)),
        "choose": (["choose", *named, one, "--class", "cat"], partial(library.choose, name, CLASSES, {one: "dog"})),
        **report("accuracy", "--classes", CLASSES, classes=CLASSES),
        **report("zeroshot", "--classes", CLASSES, "--method", "siglip", classes=CLASSES, methods=["siglip"]),
        **report("contents"),
        **report("labels"),
        **report("hubness"),
        **report("knn", "--classifier", "NHBNN", classifiers=["NHBNN"]),
        **report("duplicates"),
        "export": (
            ["export", out, *named, "--overwrite"],
            lambda: library.export(name, io.BytesIO(), classes=CLASSES),
        ),
        "export --folders --link": (
            ["export", *named, "--folders", tree, "--link"],
            partial(library.export_folders, name, tree, CLASSES, link=True),
        ),
        "export --xmp": (["export", *named, "--xmp"], partial(library.export_xmp, name, CLASSES)),
        "ingest wikimage": (
            ["ingest", "wikimage", table, "--collection", "listed"],
            partial(library.ingest_wikimage, table, "listed"),
        ),
        "report retrieval": (
            ["report", "retrieval", "--collection", "listed"],
            partial(library.report_retrieval, "listed"),
        ),
        "ingest vectors": (
            ["ingest", "vectors", vectors, *imported, "--space", "own", "--metric", "l1"],
            partial(library.ingest_vectors, vectors, "imported", space="own", metric="l1"),
        ),
        "export of those": (
            ["export", out, *imported, "--overwrite"],
            lambda: library.export("imported", io.BytesIO()),
        ),
        "refresh": (["refresh"], library.refresh),
        "backup": (["backup", out, "--overwrite"], None),
        "restore": (["restore", out, "--overwrite"], None),
        "remove": (["remove", *of, "--yes"], None),
    }


def write_vectors(path: Path, size: int) -> Path:
    rows = (
        f"{','.join(map(str, row))},name {n % 20}" for n, row in enumerate(np.random.default_rng(0).random((size, 8)))
    )
    path.write_text("\n".join(["a,b,c,d,e,f,g,h,label", *rows]))
    return path


def write_table(path: Path, photos: list[Path]) -> None:
    """A caption costs a run of the text tower, so both sizes have as many."""
    captions = stock.queries(CAPTIONS) + [""] * len(photos)
    rows = (f'{photo},"{captions[n].replace('"', "")}",name {n % 20}' for n, photo in enumerate(photos))
    path.write_text("\n".join(["image,caption,labels", *rows]))


def pages(library: Library) -> Iterator[tuple[str, list[Measured]]]:
    """From the address to a finished page, twice."""
    with (
        serving(["-m", "wikisight", "--db", library.location, "ui", "--port", "0"]) as (address, _),
        chromium() as browser,
    ):
        tab = browser.new_page(viewport={"width": 1400, "height": 1000})

        def visit(name: str) -> None:
            tab.goto(page_at(address, "" if name == "search" else name))
            tab.wait_for_function(f"document.title.startsWith({name.title()!r})")
            tab.wait_for_selector("[data-test-script-state=notRunning]", timeout=600_000)

        for name in PAGES:
            yield f"the page {name.title()}", [timed(partial(visit, name)) for _ in range(2)]


def measure(real: np.ndarray, size: int, only: list[str]) -> Iterator[tuple[str, list[Measured]]]:
    with tempfile.TemporaryDirectory() as scratch, Library(location := Path(scratch) / "library") as library:
        folder = Path(scratch).resolve()
        write_table(folder / "table.csv", stock.stock_files(library, folder / "photos", stock.mixtures(real, size)))
        library.sql(LABELS, write=True)
        library.ingest_dump(stock.sample_dump())
        write_vectors(folder / "vectors.csv", size)
        stock.encoder_of(library).encode_texts(["as a running process has its model"])
        for name, (arguments, call) in verbs(library, folder).items():
            if name == "ingest wikimage" and "pages" in (only or ["pages"]):  # while there is only one collection
                yield from pages(library)
            if name in (only or [name]):
                runs = [run(wikisight(location, *arguments), memory=True) for _ in range(2 if call else 1)]
                yield name, runs + ([timed(call)] if call else [])


def classes_memory(real: np.ndarray, size: int) -> None:
    names = sorted({each.names[0] for each in seen_classes()})[:500]
    names = [f"{adjective} {name}" for name in names for adjective in ("large", "small", "old", "wet")]
    with tempfile.TemporaryDirectory() as folder, Library(location := Path(folder) / "library") as library:
        stock.stock(library, stock.mixtures(real, size))
        print(f"\n`classify` of {size:,} photos, with the names to embed")
        for count in (200, 2000):
            command = "classify", "--collection", stock.COLLECTION, "--classes", ",".join(names[:count])
            took = run(wikisight(location, *command), memory=True)
            print(f"  {count:>5,} classes: {took.seconds:.1f} s, {took.peak_megabytes:,.0f} MB", flush=True)


def beside_another_collection(size: int) -> None:
    with (
        tempfile.TemporaryDirectory() as scratch,
        Library(f"{scratch}/alone") as alone,
        Library(f"{scratch}/full") as full,
    ):
        for library, name, count in ((alone, "small", 200), (full, "small", 200), (full, "large", size)):
            library.ingest_vectors(write_vectors(Path(scratch) / f"{name}.csv", count), name, space="own", metric="l1")
            library.report_hubness(name)
            library.export(name, io.BytesIO())

        def after_a_label(library: Library) -> Measured:
            card = library.items("small")[0]
            library.set_labels("small", card.item_id, {"name 1": "name 1" not in card.labels})
            return timed(lambda: library.report_hubness("small"))

        contenders = {"alone": lambda: after_a_label(alone), f"beside {size:,} items": lambda: after_a_label(full)}
        compare("`report hubness` on 200 items after one label", contenders, rounds=5)


def print_table(sizes: tuple[int, int], small: dict[str, list[Measured]], large: dict[str, list[Measured]]) -> None:
    def row(name: str, *cells: str) -> None:
        print("".join([f"{name:<25}", *(f"{cell:>12}" for cell in cells)]).rstrip(), flush=True)

    print(machine())
    row(f"{sizes[0]:,}→{sizes[1]:,} items", "first, s", "again, s", "Library, s", "peak, MB", "worst time")
    for name in small:
        both = [(few.seconds, many.seconds) for few, many in zip(small[name], large[name], strict=True)]
        times = [*(f"{few:.1f}→{many:.1f}" for few, many in both), "", ""][:3]
        peaks = [max(each.peak_megabytes for each in runs) for runs in (small[name], large[name])]
        memory = "{:.0f}→{:.0f}".format(*peaks) if all(peaks) else ""
        row(name, *times, memory, f"{max(many / few for few, many in both):.1f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="?", help="the real photos whose vectors are mixed")
    parser.add_argument("--images", type=int, default=5000)
    parser.add_argument("--only", action="append", help="one verb, or pages")
    arguments = parser.parse_args()
    real, sizes = stock.real_vectors(arguments.photos), (arguments.images, 10 * arguments.images)
    small, large = (dict(measure(real, size, arguments.only)) for size in sizes)
    print_table(sizes, small, large)
    if not arguments.only:
        beside_another_collection(6 * arguments.images)
        classes_memory(real, sizes[1])


if __name__ == "__main__":
    main()
