"""Every benchmark in turn. `docs/figures.md` says what DATA holds; without it, the demo's material stands in.

With DATA, what a benchmark prints replaces the block that bears its name in that page.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.stock import sample_crops, sample_dump

FIGURES = Path(__file__).parents[1] / "docs" / "figures.md"


def runs(data: Path | None, scratch: Path) -> dict[str, list[object]]:
    """The first word of a name is the module's. Rounds are few, as all of them take hours even so."""
    photos, mixed = (data / "flowers" / "photos", [data]) if data else (sample_crops(), [])
    once = "--rounds", 1
    always = {
        "verbs": mixed,
        "dump": [data / "dumps" / "enwiki-bench.xml.bz2" if data else sample_dump(), *once],
        "release": mixed,
        "metadata": [photos],
        "search": [*mixed, "--part", "classify", "--part", "shell"],
        "search warm": [*mixed, "--part", "process"],
        "ingest": [photos, "--every", 2, "--rounds", 2],
        "ingest large": [photos, "--large", "--every", 6, *once],
        "rescan": [],
        "page": mixed,
        "knn": [*once],
        "graph": [*once],
        "scale": mixed,
        "scale graph": [*mixed, "--graph"],
    }
    if not data:
        return always
    encoded = "--db", scratch / "library"  # so that each photo is encoded once for the three
    return always | {
        "articles": [data / "articles" / "simplewiki.jsonl.xz"],
        "visual_words": [data / "corel" / "labels.csv", *once],
        "choice": [data],
        "describe": [data, "--part", "objects", "--part", "single"],
        "naming": [data, data.parent / "tools" / "field", "--keep", scratch, "--part", "alone", "--part", "guided"],
        "quality": [data, *encoded],
        "tidying": [data, *encoded],
    }


def publish(name: str, printed: str) -> None:
    block = re.compile(rf"(^<!-- {name} -->\n```text\n).*?(?=^```$)", re.MULTILINE | re.DOTALL)
    text, found = block.subn(lambda old: old[1] + printed.strip("\n") + "\n", FIGURES.read_text("utf-8"))
    if found != 1:
        raise SystemExit(f"{FIGURES} needs one block named {name}.")
    FIGURES.write_text(text, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--only", action="append", help="one benchmark's name")
    options = parser.parse_args()
    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, arguments in runs(options.data and options.data.resolve(), Path(scratch)).items():
            if name in (options.only or [name]):
                command = [sys.executable, "-m", f"benchmarks.{name.split()[0]}", *map(str, arguments)]
                start, done = time.monotonic(), subprocess.run(command, stdout=subprocess.PIPE, text=True)
                print(f"{done.stdout}[{name}: {time.monotonic() - start:.0f} s]", flush=True)
                if done.returncode:
                    failed.append(name)
                elif options.data:
                    publish(name, done.stdout)
    if failed:
        raise SystemExit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
