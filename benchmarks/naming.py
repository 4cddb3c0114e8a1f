"""How well `auto` names photos, alone and with a simulated person, beside the plain model.

Each set is copied to one folder under shuffled names, so that no path or order tells a class. `docs/figures.md` says
what DATA holds, and what FIELD does.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wikisight import NO_CLASS, Answer, Library

DRAWS, ROUNDS = 5, 4
BROAD = {
    "scenes": ["people", "buildings", "flowers", "plane", "mountain", "snow"],
    "ground": ["water", "grass", "snow", "street"],
}


@dataclass(frozen=True)
class Trial:
    """A collection with its classes. `truth` gives each item's, which may be `NO_CLASS`."""

    library: Library
    collection: str
    classes: str | list[str]
    truth: dict[int, str]

    def answers(self, method: str = "auto") -> dict[int, Answer]:
        answers = self.library.classify(classes=self.classes, collection=self.collection, method=method)
        return {each.item_id or 0: each for each in answers}

    def right(self, answers: dict[int, Answer], without: Iterable[int] = ()) -> np.ndarray:
        """For each photo that is of some class. To call it none is a miss."""
        scored = sorted(self.truth.keys() - {*without, *self.of_none})
        return np.array([said(answers[item]) == self.truth[item] for item in scored])

    @property
    def of_none(self) -> list[int]:
        return [item for item, name in self.truth.items() if name == NO_CLASS]

    def answer(self, items: Iterable[int]) -> None:
        self.library.choose(self.collection, self.classes, {int(item): self.truth[item] for item in items})

    @contextmanager
    def untaught_afterwards(self) -> Iterator[None]:
        yield
        self.library.choose_classes(self.collection, dict.fromkeys(self.truth), among=self.classes)


def said(answer: Answer) -> str | None:
    return NO_CLASS if answer.fits is False else answer.class_


def add(
    library: Library, scratch: Path, name: str, photos: Path, classes: str | list[str], names: Sequence[str]
) -> Trial:
    files = sorted(photos.glob("*/*"))
    (folder := scratch / name).mkdir(exist_ok=True)
    spelled, truth = {each.lower(): each for each in names}, {}
    for file, number in zip(files, np.random.default_rng(0).permutation(len(files)), strict=True):
        copy = folder / f"{number}{file.suffix}"
        truth[str(copy)] = spelled.get(file.parent.name.replace("_", " ").lower(), NO_CLASS)
        if not copy.exists():
            copy.write_bytes(file.read_bytes())
    library.ingest_images(folder, name)
    rows = library.sql("SELECT item_id, path, collection FROM items").rows
    return Trial(library, name, classes, {item: truth[path] for item, path, its in rows if its == name})


def broad_photos(data: Path, folder: Path, names: Sequence[str]) -> Path:
    """Up to 90 of Corel's photos for each name, of those that have just one of them."""
    with (data / "corel" / "labels.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if sum(row[name] == "1" for name in names) == 1]
    for name in names:
        (folder / name).mkdir(parents=True, exist_ok=True)
        for row in [row for row in rows if row[name] == "1"][:90]:
            (folder / name / Path(row["image"]).name).write_bytes((data / "corel" / row["image"]).read_bytes())
    return folder


def stock(library: Library, data: Path, field: Path, scratch: Path, seeds: Sequence[int]) -> dict[str, list[Trial]]:
    library.ingest_articles(data / "articles" / "classes.jsonl")
    sets = {}
    for name in ("traps", "products", "flowers", "objects", *BROAD):
        names = BROAD.get(name) or [each.name for each in library.ingest_classes(data / name / "classes.csv", name)]
        photos = broad_photos(data, scratch / "broad" / name, names) if name in BROAD else data / name / "photos"
        classes = BROAD.get(name, name)
        sets[name] = [add(library, scratch, name, photos, classes, names)]
        for seed in seeds if name != "traps" else ():
            if not (untidy := scratch / "field" / f"{name}-{seed}").exists():
                subprocess.run([sys.executable, field, photos, untidy, str(seed)], check=True)
            sets.setdefault(f"{name}, field", []).append(add(library, scratch, untidy.name, untidy, classes, names))
    return sets


def alone(trial: Trial) -> list[float]:
    """hit@1 of siglip and auto; the share of auto's that score 0.9 or more, and that which also is right."""
    answers = trial.answers()
    right = trial.right(answers)
    sure = np.array([answers[item].score >= 0.9 for item in sorted(trial.truth.keys() - {*trial.of_none})])
    return [
        trial.right(trial.answers("siglip")).mean(),
        right.mean(),
        sure.mean(),
        (right & sure).mean(),
        _none(trial, answers),
    ]


def guided(trial: Trial) -> list[float]:
    """hit@1 of siglip; and of all photos once a tenth are answered, as `check` offers them."""
    with trial.untaught_afterwards():
        for size in np.diff(np.linspace(0, len(trial.truth) // 10, ROUNDS + 1).round()).astype(int).tolist():
            trial.answer(offer.item_id for offer in trial.library.check(trial.collection, trial.classes, size))
        answers = trial.answers()
    return [trial.right(trial.answers("siglip")).mean(), trial.right(answers).mean(), _none(trial, answers)]


def unguided(trial: Trial) -> list[float]:
    """The gain on the other photos, when a tenth are answered at random, and when as many mistakes are corrected."""
    before, gains = trial.answers(), []
    for among in (list(trial.truth), [item for item, name in trial.truth.items() if said(before[item]) != name]):
        for seed in range(DRAWS):
            items = np.random.default_rng(seed).permutation(among)[: len(trial.truth) // 10].tolist()
            with trial.untaught_afterwards():
                trial.answer(items)
                gains.append(trial.right(trial.answers(), items).mean() - trial.right(before, items).mean())
    return [np.mean(gains[:DRAWS]), np.mean(gains[DRAWS:])]


def _none(trial: Trial, answers: dict[int, Answer]) -> int:
    return sum(said(answers[item]) == NO_CLASS for item in trial.of_none)


def meaningless(trial: Trial) -> None:
    from sklearn.linear_model import LogisticRegression

    codes = {name: f"item {number}" for number, name in enumerate(sorted(set(trial.truth.values())))}
    trial = replace(
        trial, classes=list(codes.values()), truth={item: codes[name] for item, name in trial.truth.items()}
    )
    items, truth, rows = np.array(list(trial.truth)), np.array(list(trial.truth.values())), []
    stored = dict(
        trial.library.sql("SELECT item_id, embedding::real[] FROM items JOIN space_1_image ON id = image_id").rows
    )
    vectors = np.array([stored[item] for item in items])
    for random in map(np.random.default_rng, range(DRAWS)):
        taught = np.isin(items, [random.permutation(items[truth == code])[:3] for code in codes.values()])
        with trial.untaught_afterwards():
            trial.answer(items[taught].tolist())
            ours = trial.right(trial.answers(), items[taught].tolist()).mean()
        fits = (LogisticRegression(C=10.0**c, max_iter=1000).fit(vectors[taught], truth[taught]) for c in range(6))
        rows.append([ours, *(each.score(vectors[~taught], truth[~taught]) for each in fits)])
    ours, *theirs = np.mean(rows, axis=0)
    print(f"\nMeaningless names, 3 examples each: auto {ours:.3f}; logistic regression at its best C {max(theirs):.3f}")


def intervals(trial: Trial, samples: int = 200) -> None:
    library, held, before = trial.library, [], trial.answers()
    for seed in range(samples):
        with trial.untaught_afterwards():
            offers = library.check(trial.collection, trial.classes, 100, sample=True, seed=seed)
            trial.answer(items := [offer.item_id for offer in offers])
            report = library.report_accuracy(trial.collection, trial.classes)
            truths = trial.right(before).mean(), trial.right(trial.answers(), items).mean()
        held.append([report.low <= truth <= report.high for truth in truths])
    drawn, since = np.mean(held, axis=0)
    print(f"\nThe interval holds the accuracy when drawn {drawn:.3f}, and once the sample has taught {since:.3f}")


def broad_lists(traps: Trial) -> None:
    print("\nOn traps: each answer's share")
    for classes in (["indoors", "outdoors"], ["day", "night"], ["animal", "person", "vehicle"]):
        names, counts = np.unique(
            [str(said(a)) for a in replace(traps, classes=classes).answers().values()], return_counts=True
        )
        print(" ", *(f"{name} {count / counts.sum():.3f}" for name, count in zip(names, counts, strict=True)))


def steadiness(trial: Trial, scratch: Path) -> None:
    paths, whole, moved = dict(trial.library.sql("SELECT item_id, path FROM items").rows), trial.answers(), []
    for seed in range(DRAWS):
        (folder := scratch / f"fewer-{seed}").mkdir(exist_ok=True)
        items = {
            Path(paths[item]).name: item for item in np.random.default_rng(seed).permutation(list(trial.truth))[24:]
        }
        for name, item in items.items():
            (folder / name).write_bytes(Path(paths[item]).read_bytes())
        fewer = replace(trial, collection=trial.library.ingest_images(folder).collection).answers()
        moved.append(sum(said(each) != said(whole[items[each.path.name]]) for each in fewer.values()))
    print(f"\nOf {len(items)} answers, 24 more photos change {np.mean(moved):.1f}")


def transfer(trial: Trial, scratch: Path) -> None:
    """Half of a set is taught; the other half is a new collection, and is also asked about photo by photo."""
    library, halves = trial.library, []
    paths = dict(library.sql("SELECT item_id, path FROM items").rows)
    for half in range(2):
        for item in list(trial.truth)[half::2]:
            (copy := scratch / f"half-{half}" / trial.truth[item] / Path(paths[item]).name).parent.mkdir(
                parents=True, exist_ok=True
            )
            copy.write_bytes(Path(paths[item]).read_bytes())
        halves.append(
            add(library, scratch, f"part {half}", scratch / f"half-{half}", trial.classes, list(trial.truth.values()))
        )
    first, second = halves
    files = sorted((scratch / "half-1").glob("*/*"))

    def rates() -> str:
        loose = np.mean([said(a) == a.path.parent.name for a in library.classify(files, classes=trial.classes)])
        return f"{second.right(second.answers()).mean():.3f} {loose:.3f}"

    with first.untaught_afterwards():
        untaught = rates()
        for _ in range(ROUNDS):
            first.answer(offer.item_id for offer in library.check(first.collection, first.classes, 20))
        print(f"\nA new collection, and its photos singly: {untaught}; after 80 answers in another {rates()}")


def table(title: str, sets: dict[str, list[Trial]], measure: object) -> np.ndarray:
    """Returns the means of the sets that are not of broad classes."""
    print(f"\n{title}")
    rows = {name: np.mean([measure(trial) for trial in trials], axis=0) for name, trials in sets.items()}
    for name, row in rows.items():
        print(f"  {name:<18}", *(f"{value:7.3f}" for value in row), flush=True)
    means = np.mean([row for name, row in rows.items() if name.split(",")[0] not in BROAD], axis=0)
    print(f"  {'the first seven':<18}", *(f"{value:7.3f}" for value in means))
    return means


PARTS = {
    "alone": lambda sets, _: table(
        "hit@1 of siglip; of auto; share that is sure; sure and right; photos of no class found", sets, alone
    ),
    "broad": lambda sets, _: broad_lists(sets["traps"][0]),
    "guided": lambda sets, _: table(
        "hit@1 of siglip; of auto once a tenth are answered as `check` offers them; photos of no class found",
        sets,
        guided,
    ),
    "unguided": lambda sets, _: table("Gain on the rest: at random, mistakes only", sets, unguided),
    "meaningless": lambda sets, _: meaningless(sets["products"][0]),
    "steadiness": lambda sets, scratch: steadiness(sets["traps"][0], scratch),
    "transfer": lambda sets, scratch: transfer(sets["products"][0], scratch),
    "intervals": lambda sets, _: intervals(sets["products"][0]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("field", type=Path)
    parser.add_argument("--part", choices=PARTS, action="append")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--keep", type=Path, help="a folder to keep the copies and the library in")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        (scratch := (arguments.keep or Path(temporary)).resolve()).mkdir(exist_ok=True)
        with Library(scratch / "library") as library:
            sets = stock(library, arguments.data, arguments.field, scratch, arguments.seeds)
            for part in arguments.part or PARTS:
                PARTS[part](sets, scratch)


if __name__ == "__main__":
    main()
