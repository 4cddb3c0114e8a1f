"""This checkout beside the last release: the first run's memory and vectors, and a search in a running process."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from benchmarks import stock
from benchmarks.harness import Measured, compare, run, wikisight
from tests.promises.releases import RELEASES, ROOT, check_out

VECTORS = "SELECT embedding::real[] AS vector FROM space_1_image JOIN image USING (id) ORDER BY digest"
SEARCHER = """
import sys, time, numpy, wikisight
from benchmarks import stock
with wikisight.Library(sys.argv[1]) as library:
    stock.stock(library, numpy.load(sys.argv[2]))
    stock.warm_up(library)
    for text in sys.stdin:
        start = time.perf_counter()
        library.search(text.strip())
        print(time.perf_counter() - start, flush=True)
"""


def checkouts(scratch: Path) -> dict[str, Path]:
    return {"the release": check_out(RELEASES[-1], scratch / "release"), "this checkout": ROOT}


def of(code: Path, command: list[str]) -> list[object]:
    return ["env", "-C", code, f"PYTHONPATH={code}", *command]


def first_run(codes: dict[str, Path], scratch: Path) -> None:
    """The model is downloaded already. Only this checkout converts it anew."""
    (photos := scratch / "photos").mkdir()
    for photo in stock.sample_photos():
        shutil.copy(photo, photos)
    vectors = []
    for name, code in codes.items():
        cache = [f"WIKISIGHT_CACHE={scratch / 'cache'}"] if code == ROOT else []
        took = run(of(code, [*cache, *wikisight(scratch / name, "ingest", "images", photos)]), memory=True)
        rows = subprocess.check_output(of(code, wikisight(scratch / name, "sql", VECTORS, "--format", "json")))
        vectors.append(np.array([row["vector"] for row in json.loads(rows)]))
    print(f"\nThe first ingest, which converts the model: {took.seconds:.0f} s, peak {took.peak_megabytes:,.0f} MB")
    print(f"  largest difference from the release's vectors: {np.abs(np.subtract(*vectors)).max():.1g}", flush=True)


@contextmanager
def searcher(code: Path, library: Path, vectors: Path) -> Iterator[Callable[[], Measured]]:
    command, texts = of(code, [sys.executable, "-c", SEARCHER, str(library), str(vectors)]), iter(stock.queries(1000))
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def search() -> Measured:
            print(next(texts), file=process.stdin, flush=True)
            return Measured(float(process.stdout.readline()))

        search()
        yield search


def warm_search(codes: dict[str, Path], scratch: Path, real: np.ndarray, size: int) -> None:
    np.save(vectors := scratch / "vectors.npy", stock.mixtures(real, size))
    with ExitStack() as held:
        contenders = {
            name: held.enter_context(searcher(code, scratch / f"{name} {size}", vectors))
            for name, code in codes.items()
        }
        compare(f"A search in a running process, {size:,} images", contenders, rounds=20, repeats=10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="?", help="the real photos whose vectors are mixed")
    parser.add_argument("--only", choices=["first", "search"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        codes = checkouts(scratch := Path(folder).resolve())
        if arguments.only != "search":
            first_run(codes, scratch)
        for size in (10_000, 100_000) if arguments.only != "first" else ():
            warm_search(codes, scratch, stock.real_vectors(arguments.photos), size)


if __name__ == "__main__":
    main()
