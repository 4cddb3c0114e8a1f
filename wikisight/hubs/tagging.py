"""Labels for new pictures, or for a collection's own unlabelled items, from the labelled ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wikisight.database.collections import Collection
from wikisight.database.connection import Database
from wikisight.errors import WikisightError
from wikisight.hubs.classifiers import PLAIN
from wikisight.hubs.graphs import depth_for, ensure_graph, load_lists, load_vectors
from wikisight.hubs.labelled import Label, load_labels, no_labels, places
from wikisight.hubs.tasks import Task
from wikisight.hubs.validation import outcomes
from wikisight.progress import Progress
from wikisight.spaces.neighbours.points import NONE, Floats, Lists, Points
from wikisight.spaces.neighbours.updates import Ids
from wikisight.spaces.space import Space

DEFAULT_CLASSIFIER = "NWKNN"
# So few items are compared with the rest sooner than a large collection's graph is read, let alone built.
_FEW = 2000


@dataclass(frozen=True)
class Tag:
    path: str | None
    label: str
    present: bool
    probability: float


@dataclass(frozen=True)
class Suggestion(Tag):
    item_id: int


@dataclass(frozen=True)
class Tagger:
    db: Database
    progress: Progress
    collection: Collection
    space: Space
    classifier: str
    k: int

    def tag(self, paths: Sequence[str | None], queries: Floats) -> list[Tag]:
        """Every label for each query vector, the likeliest first."""
        with self.db.transaction() as tx:
            if not (labels := load_labels(tx, self.collection)):
                raise no_labels(self.collection)
            items, vectors = load_vectors(tx, self.collection, self.space, _labelled(labels))
        everyone = np.append(items, np.full(len(queries), NONE))
        vectors = np.vstack((vectors, queries))
        answers = self._answers(labels, everyone, vectors, everyone == NONE)
        if not answers:
            raise WikisightError(
                f"No label of {self.collection.name} has items with and without it, more than {self.k} in all,"
                f" in {self.space.name}. Label more, or lower --neighbours."
            )
        return [Tag(paths[a.row - len(items)], a.label, a.present, a.probability) for a in answers]

    def suggest(self, wanted: Sequence[int] | None) -> list[Suggestion]:
        """The labels that are unknown for these items, or for any, by position and then the likeliest first."""
        with self.db.transaction() as tx:
            labels = load_labels(tx, self.collection)
            only = None if wanted is None else np.union1d(_labelled(labels), np.array(wanted, np.int64))
            items, vectors = load_vectors(tx, self.collection, self.space, only)
        asked = np.ones(len(items), bool) if wanted is None else np.isin(items, wanted)
        answers = self._answers(labels, items, vectors, asked)
        with self.db.transaction() as tx:
            found = places(tx, items[asked])
        placed = ((answer, found.get(int(items[answer.row]))) for answer in answers)
        return [Suggestion(at.path, a.label, a.present, a.probability, at.item_id) for a, at in placed if at]

    def _answers(self, labels: list[Label], items: Ids, vectors: Floats, asked: NDArray[np.bool_]) -> list[_Answer]:
        tasks = list(self._tasks(labels, items, asked))
        if not tasks:
            return []
        points = Points(vectors, self.space.metric, overwrite=True)
        found = outcomes(lambda: points, self._lists(tasks, items), tasks, [self.classifier], self.k)
        answers = [
            _Answer(int(row), outcome.task.label, bool(predicted), float(probability))
            for outcome in found
            for row, predicted, probability in zip(
                outcome.split.tested, outcome.predicted, outcome.probability, strict=True
            )
        ]
        return sorted(answers, key=lambda answer: (answer.row, -answer.probability))

    def _tasks(self, labels: list[Label], items: Ids, asked: NDArray[np.bool_]) -> Iterator[Task]:
        tasks = [Task.asking(label.name, label.classes(items), asked) for label in labels]
        if rare := [task.label for task in tasks if not task.learnable(self.k)]:
            self.progress.note(f"Left out, with too few items that have it and that do not: {', '.join(rare)}.")
        return (task for task in tasks if task.tested.any() and task.label not in rare)

    def _lists(self, tasks: list[Task], items: Ids) -> Lists:
        few_known = all(np.count_nonzero(task.known) <= _FEW for task in tasks)
        few_asked = all(np.count_nonzero(task.tested) <= _FEW for task in tasks)
        if few_known or (few_asked and self.classifier in PLAIN):
            return Lists.empty(len(items), depth_for(self.k))
        graph = ensure_graph(self.db, self.progress, self.collection, self.space, self.k)
        with self.db.transaction() as tx:
            return load_lists(tx, graph, items)


@dataclass(frozen=True, slots=True)
class _Answer:
    row: int
    label: str
    present: bool
    probability: float


def _labelled(labels: list[Label]) -> Ids:
    return np.unique(np.concatenate([np.empty(0, np.int64), *(ids for x in labels for ids in (x.present, x.absent))]))
