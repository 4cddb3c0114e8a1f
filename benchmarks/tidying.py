"""`report duplicates` beside imagehash, and `report labels` beside cleanlab, on planted faults."""

import argparse
import csv
import sys
import tempfile
import warnings
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks import stock
from benchmarks.harness import timed
from benchmarks.quality import read_rows
from wikisight import Library

PHOTOS = {"products": "products/photos", "flickr": "flickr/images"}


def cropped(photo: Image.Image, random: np.random.Generator) -> Image.Image:
    return photo.crop(
        tuple((np.tile(photo.size, 2) * ([0, 0, 1, 1] + random.uniform(0, 0.07, 4) * [1, 1, -1, -1])).round())
    )


def resized(photo: Image.Image, random: np.random.Generator) -> Image.Image:
    return photo.resize(tuple((np.array(photo.size) * random.uniform(0.4, 0.8)).astype(int)))


CHANGES = {
    "resized": ([resized], ".jpg", 85),
    "recompressed": ([], ".jpg", 25),
    "cropped": ([cropped], ".jpg", 85),
    "converted": ([], ".webp", 60),
    "all of these": ([cropped, resized], ".webp", 50),
}


def copies(library: Library, data: Path, scratch: Path, name: str, planted: int) -> None:
    import imagehash

    (folder := scratch / name).mkdir()
    random, files, true = np.random.default_rng(1), sorted((data / PHOTOS[name]).rglob("*.jp*g")), {}
    for number, file in enumerate(files):
        (folder / f"{number}.jpg").write_bytes(file.read_bytes())
    for turn, number in enumerate(random.permutation(len(files))[:planted]):
        kind, photo = list(CHANGES)[turn % len(CHANGES)], Image.open(files[number]).convert("RGB")
        steps, suffix, quality = CHANGES[kind]
        for step in steps:
            photo = step(photo, random)
        photo.save(folder / f"{number}c{suffix}", quality=quality)
        true[f"{number}.jpg", f"{number}c{suffix}"] = kind
    library.ingest_images(folder, collection := f"copies of {name}")
    groups = defaultdict(list)
    for row in library.report_duplicates(collection):
        groups[row.group] += [row.path.name] * (row.kind == "copy")
    found = {pair for group in groups.values() for pair in combinations(sorted(group), 2)}
    share, others = len(found & true.keys()) / planted, sorted(found - true.keys())
    print(f"Of {planted} copies planted in {name}: {share:.3f} found; other pairs: {others}")
    print("  missed:", [(pair[1], kind) for pair, kind in true.items() if pair not in found], file=sys.stderr)
    names, trials = sorted(each.name for each in folder.iterdir()), []
    for hashing in (imagehash.phash, imagehash.dhash, imagehash.average_hash, imagehash.whash):
        for size in (8, 16):
            bits = np.array([hashing(Image.open(folder / each), size).hash.ravel() for each in names], np.float32)
            apart = bits @ (1 - bits.T) + (1 - bits) @ bits.T
            own = np.array([apart[names.index(one), names.index(other)] for one, other in true])
            others = apart[np.triu_indices(len(names), 1)]
            most = max(
                d
                for d in range(-1, size**2)
                if (others <= d).sum() - (own <= d).sum() <= max(1, len(found - true.keys()))
            )
            trials.append(((own <= most).mean(), f"{hashing.__name__} of {size}, within {most} bits"))
    print("  imagehash's best, allowed as many other pairs, or one: {:.3f}, {}".format(*max(trials)), flush=True)
    library.remove(collection)


def labels(library: Library, data: Path, scratch: Path, name: str) -> None:
    from cleanlab.rank import get_label_quality_scores
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import average_precision_score
    from sklearn.model_selection import cross_val_predict

    def doubt(given: np.ndarray, strength: float) -> np.ndarray:
        chances = cross_val_predict(
            LogisticRegression(C=strength, max_iter=300), vectors, given, cv=5, method="predict_proba"
        )
        return 1 - get_label_quality_scores(given, chances)

    random = np.random.default_rng(1)
    if name == "corel":
        rows = read_rows(data / name / "labels.csv")
        paths, columns = [data / name / row.pop("image") for row in rows], list(rows[0])
        truth, names = np.array([[int(row[each]) for each in columns] for row in rows]), np.array([0, 1])
    else:
        paths, columns = sorted((data / name / "photos").glob("*/*")), ["labels"]
        names, truth = np.unique([[path.parent.name] for path in paths], return_inverse=True)
    wrong = random.random(truth.shape) < 0.05
    given = np.where(wrong, (truth + random.integers(1, len(names), truth.shape)) % len(names), truth)
    with (table := scratch / f"{name}.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [["image", *columns], *([p.resolve(), *names[g]] for p, g in zip(paths, given, strict=True))]
        )
    library.ingest_wikimage(table, collection := f"labels of {name}")
    with stock.opened(library) as (tx, space):
        query = f"SELECT item_id, embedding FROM items JOIN {space.table()} ON id = image_id WHERE collection = %(c)s"
        items, vectors = tx.matrix(f"{query} ORDER BY position", c=collection)
    place = {item: at for at, item in enumerate(items.tolist())}
    report, scores = [], np.zeros(truth.shape)
    ours = timed(lambda: report.extend(library.report_labels(collection))).seconds
    for row in report:
        for label in filter(None, (row.label, row.suggested)):
            scores[place[row.item_id], columns.index(label) if name == "corel" else 0] = row.score
    precision = average_precision_score(wrong.ravel(), scores.ravel())
    print(f"Wrong labels in {name}: average precision {precision:.3f} in {ours:.2f} s")
    for strength in (1, 30):
        doubts = []
        with warnings.catch_warnings(action="ignore"):
            theirs = timed(lambda c=strength, out=doubts: out.extend(doubt(each, c) for each in given.T)).seconds
        precision = average_precision_score(wrong.ravel(), np.transpose(doubts).ravel())
        print(f"  cleanlab over logistic regression, C = {strength}: {precision:.3f} in {theirs:.2f} s", flush=True)
    library.remove(collection)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["copies", "labels"], action="append")
    parser.add_argument("--db", help="a library that has encoded the photos already")
    parser.add_argument("--planted", type=int, default=200)
    arguments = parser.parse_args()
    parts = arguments.part or ["copies", "labels"]
    with tempfile.TemporaryDirectory() as folder, Library(arguments.db or Path(folder) / "library") as library:
        for name in PHOTOS if "copies" in parts else ():
            copies(library, arguments.data, Path(folder), name, arguments.planted)
        for name in ("products", "flowers", "corel") if "labels" in parts else ():
            labels(library, arguments.data, Path(folder), name)


if __name__ == "__main__":
    main()
