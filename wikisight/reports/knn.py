"""`report knn`: cross-validate the classifiers, store each fold's confusion counts, and let SQL aggregate them."""

import codecs
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from wikisight.database.connection import Database
from wikisight.database.queries import Queries
from wikisight.errors import WikisightError
from wikisight.hubs.graphs import Graph, load_lists, load_members, load_vectors
from wikisight.hubs.labelled import Label, load_labels, no_labels, places
from wikisight.hubs.tasks import FOLDS, RUNS, UNTESTED, Task
from wikisight.hubs.validation import Outcome, outcomes
from wikisight.ingest.tables.folds import Folds
from wikisight.progress import Progress
from wikisight.reports.hubness import Study
from wikisight.reports.page import written_report
from wikisight.spaces.neighbours.points import Points
from wikisight.spaces.neighbours.updates import Ids
from wikisight.spreadsheet import write_csv

SQL = Queries(__file__)
_CONFUSION = (
    "graph_id int8, k int4, label text, classifier text, run int2, fold int2, tn int4, fp int4, fn int4, tp int4"
)
_PREDICTIONS = ("space", "label", "classifier", "position", "path", "fold", "actual", "predicted", "probability")
PREDICTIONS_MARK = ",".join(_PREDICTIONS).encode()


@dataclass(frozen=True)
class KnnScore:
    """Scores are means over all folds. Counts are sums over a run's folds, averaged over the runs."""

    space: str
    label: str
    classifier: str
    accuracy: float
    macro_f1: float
    true_negatives: float
    false_positives: float
    false_negatives: float
    true_positives: float


@dataclass(frozen=True)
class KnnMean:
    space: str
    classifier: str
    labels: int
    accuracy: float
    macro_f1: float


@dataclass(frozen=True)
class KnnResults:
    scheme: str
    rows: list[KnnScore] = field(default_factory=list)
    means: list[KnnMean] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _FirstRun:
    graph: Graph
    items: Ids
    outcomes: dict[tuple[str, str], list[Outcome]]


class Experiment:
    """One report's cross-validation: of the given folds, or else the paper's."""

    def __init__(
        self, db: Database, progress: Progress, study: Study, classifiers: Sequence[str], folds: Folds | None
    ) -> None:
        self._db, self._progress, self._study, self._folds = db, progress, study, folds
        self._classifiers = list(classifiers)
        self._results = KnnResults("the given folds" if folds else f"{RUNS} runs of {FOLDS} stratified folds")

    def run(self, predictions: Path | None) -> KnnResults:
        with self._db.transaction() as tx:
            if not (labels := load_labels(tx, self._study.collection, self._study.labels)):
                raise no_labels(self._study.collection)
        first_runs = [self._validate(graph, labels, keep=bool(predictions)) for graph in self._study.graphs]
        if not self._results.rows:
            raise WikisightError("No label has enough items to cross-validate. Label more, or give other --folds.")
        if predictions:
            with written_report(predictions, PREDICTIONS_MARK) as stream:
                file = codecs.getwriter("utf-8")(stream)
                write_csv(file, _PREDICTIONS, (row for run in first_runs for row in self._predictions(run)))
        return self._results

    def _points(self, graph: Graph, items: Ids) -> Points:
        with self._db.transaction() as tx:
            found, vectors = load_vectors(tx, graph.collection, graph.space, items)
        if not np.array_equal(found, items):
            raise WikisightError(f"Another command changed {graph.collection.name} meanwhile. Run this again.")
        return Points(vectors, graph.space.metric, overwrite=True)

    def _validate(self, graph: Graph, labels: list[Label], keep: bool) -> _FirstRun:
        with self._db.transaction() as tx:
            items = load_members(tx, graph)
            lists = load_lists(tx, graph, items)
        tasks, k = self._tasks(graph, labels, items), self._study.k
        counts, first = [], _FirstRun(graph, items, defaultdict(list))
        steps = len(self._classifiers) * sum(1 for task in tasks for _ in task.splits())
        points = cache(partial(self._points, graph, items))
        with self._progress.task(f"Cross-validating ({graph.space.name})", steps) as advance:
            for each in outcomes(points, lists, tasks, self._classifiers, k):
                key = (each.task.label, each.classifier)
                counts.append((graph.id, k, *key, each.split.run, each.split.fold, *each.confusion()))
                if keep and each.split.run == 0:
                    first.outcomes[key].append(each)
                advance(1)
        self._score(graph, [task.label for task in tasks], counts)
        return first

    def _tasks(self, graph: Graph, labels: list[Label], items: Ids) -> list[Task]:
        tasks, rare, k = [], [], self._study.k
        folds = self._folds.of(items, UNTESTED) if self._folds else None
        for label in labels:
            y = label.classes(items)
            task = Task.stratified(label.name, y) if folds is None else Task.fixed(label.name, y, folds)
            absent, present = np.count_nonzero(y == 0), np.count_nonzero(y == 1)
            if (self._folds or min(absent, present) >= FOLDS) and task.tested.any() and task.learnable(k):
                tasks.append(task)
            else:
                rare.append(f"{label.name} ({present:,} with it, {absent:,} without)")
        if rare:
            needs = "both classes" if self._folds else f"{FOLDS} items of each class"
            self._results.notes.append(
                f"Too rare to fold in {graph.space.name}, and left out: {', '.join(rare)}."
                f" A label needs {needs}, and more than {k} items in each training part."
            )
            self._progress.note(self._results.notes[-1])
        return tasks

    def _score(self, graph: Graph, labels: list[str], counts: Sequence[Sequence[object]]) -> None:
        scope = {"graph": graph.id, "k": self._study.k, "labels": labels, "classifiers": self._classifiers}
        with self._db.transaction() as tx:
            tx.lock(f"confusion {graph.id}")
            tx.run(SQL.forget, **scope)
            tx.copy("confusion", _CONFUSION, counts)
            self._results.rows.extend(tx.rows(KnnScore, SQL.scores, **scope))
            self._results.means.extend(tx.rows(KnnMean, SQL.means.format(scores=SQL.scores), **scope))

    def _predictions(self, run: _FirstRun) -> Iterator[tuple[object, ...]]:
        with self._db.transaction() as tx:
            found = places(tx, run.items)
        for (label, classifier), folds in run.outcomes.items():
            for row, *answer in sorted(answer for fold in folds for answer in self._answers(fold)):
                if place := found.get(int(run.items[row])):
                    yield run.graph.space.name, label, classifier, place.position, place.path, *answer

    def _answers(self, outcome: Outcome) -> Iterator[tuple[Any, ...]]:
        tested, fold = outcome.split.tested, outcome.split.fold
        columns = (tested, outcome.task.y[tested], outcome.predicted, outcome.probability)
        for row, *answer in zip(*(column.tolist() for column in columns), strict=True):
            yield row, self._folds.names[fold] if self._folds else fold, *answer
