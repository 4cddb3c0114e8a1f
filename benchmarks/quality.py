"""How much better than the model alone: the `relevant` flag and the text match, on labelled sets.

`docs/figures.md` says what DATA holds.
"""

import argparse
import csv
import tempfile
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from pathlib import Path

import numpy as np

from wikisight import Library

DRAWS = 5
_numbers = count()


class Sets:
    def __init__(self, library: Library, data: Path, scratch: Path) -> None:
        self.library, self.data, self.scratch = library, data, scratch

    def photos(self, name: str) -> dict[str, list[Path]]:
        """Each class's photos, in the order of its class list."""
        self.library.ingest_images(self.data / name / "photos", f"all {name}")
        classes = self.library.ingest_classes(self.data / name / "classes.csv", name)
        folders = {path.name.replace("_", " ").lower(): path for path in (self.data / name / "photos").iterdir()}
        return {each.name: sorted(folders[each.name.lower()].iterdir()) for each in classes}

    def collection(self, photos: Iterable[Path]) -> str:
        """One of just these photos. They are encoded already."""
        folder = self.scratch / f"sample-{next(_numbers)}"
        for path in photos:
            (folder / path.parent.name).mkdir(parents=True, exist_ok=True)
            (folder / path.parent.name / path.name).symlink_to(path.resolve())
        return self.library.ingest_images(folder).collection


def _ways_to_ask(names: list[str]) -> dict[str, list[tuple[str, set[str], set[str]]]]:
    """Each query with the classes that answer it, and those that arguably do."""
    asked = tomllib.loads(Path(__file__).with_name("questions.toml").read_text("utf-8"))
    broader = {
        word: [set(part.split(", ")) for part in f"{its} | ".split(" | ")[:2]] for word, its in asked["broader"].items()
    }
    return {
        "by name": [(name, {name}, set()) for name in names],
        "by a broader word": [(word, *classes) for word, classes in broader.items()],
        "in German": [(word, {name}, set()) for name, word in asked["german"].items()],
    }


def relevance(sets: Sets) -> None:
    """Each class's first photo is kept out, to be its query by picture."""
    photos = {name.lower(): paths for name, paths in sets.photos("objects").items()}
    ways = _ways_to_ask(list(photos)) | {"by picture": [(paths[0], {name}, set()) for name, paths in photos.items()]}
    print("\nShares: present subjects' photos that are marked, absent subjects with none, marks that are right")
    for size, draws in ((len(photos) // 2, DRAWS), (2, 4 * DRAWS)):
        figures = defaultdict(lambda: ([], [], []))
        for random in map(np.random.default_rng, range(100, 100 + draws)):
            present = set(random.permutation(list(photos))[:size])
            collection = sets.collection(path for name in present for path in photos[name][1:])
            for way, queries in ways.items():
                marked, unmarked, right = figures[way]
                for query, classes, arguable in queries:
                    if size == 2 and not present & classes and random.random() > 0.2:
                        continue
                    asked = {"image" if way == "by picture" else "text": query}
                    hits = sets.library.search(**asked, collection=collection, match_text=False, k=200)
                    found = [hit.path.parent.name.replace("_", " ").lower() for hit in hits if hit.relevant]
                    if wanted := sum(len(photos[name]) - 1 for name in present & classes):
                        marked.append(sum(name in classes for name in found) / wanted)
                        right += [name in classes | arguable for name in found]
                    elif not present & arguable:
                        unmarked.append(not found)
        for way, lists in figures.items():
            print(f"  {size:>2} classes, {way:<18}", *(f"{np.mean(each):.3f}" for each in lists), flush=True)
    table = sets.data / "flickr" / "captions.csv"
    sets.library.ingest_wikimage(table, "flickr")
    captions = [row["caption"] for row in read_rows(table)][::5]
    found = [sets.library.search(text, collection="flickr", match_text=False, k=1)[0].relevant for text in captions]
    print(f"  {'a caption of each on flickr':<28} {np.mean(found):.3f}")


def text_match(sets: Sets) -> None:
    """The captions are the queries, so the library is given only the paragraphs and titles."""
    table = sets.data / "wikipedia-images" / "images.csv"
    sets.library.ingest_wikimage(table, "paragraphs", columns={"ignore": "caption"})
    print("\nCaptions as queries on wikipedia-images: recall@1, 5 and 10")
    for match in (False, True):
        ranks = []
        for row in filter(lambda row: row["caption"].strip("? "), read_rows(table)):
            hits = sets.library.search(row["caption"], collection="paragraphs", match_text=match)
            ranks.append(next((hit.rank for hit in hits if hit.path.name == Path(row["image"]).name), 11))
        print(f"  text match {match!s:<17}", *(f"{np.mean(np.array(ranks) <= k):.3f}" for k in (1, 5, 10)))


def read_rows(table: Path) -> list[dict[str, str]]:
    with table.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


PARTS = {
    "relevance": relevance,
    "text": text_match,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=PARTS, action="append")
    parser.add_argument("--db", help="a library to keep the encoded photos and articles in")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Library(arguments.db or Path(folder) / "library") as library:
        scratch, before = Path(folder).resolve(), {each.name for each in library.collections()}
        library.ingest_articles(arguments.data / "articles" / "classes.jsonl")
        for part in arguments.part or PARTS:
            PARTS[part](Sets(library, arguments.data, scratch))
            for name in {each.name for each in library.collections()} - before:
                library.remove(name)


if __name__ == "__main__":
    main()
