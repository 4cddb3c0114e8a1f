"""The classifiers and the cross-validation, without a database."""

from pathlib import Path

import numpy as np
import pytest

from wikisight.errors import WikisightError
from wikisight.hubs import validation
from wikisight.hubs.classifiers import CLASSIFIERS, Queries, Training, predictions, probabilities, spelled
from wikisight.hubs.tasks import UNKNOWN, UNTESTED, Task
from wikisight.hubs.validation import outcomes
from wikisight.spaces.neighbours import points as points_module
from wikisight.spaces.neighbours.points import NONE, Lists, Points

GOLDEN = Path(__file__).parents[1] / "data" / "hubness-golden"


def graph(points, depth):
    everything = np.arange(len(points))
    return points.nearest(everything, everything, depth)


def l1(X):
    return np.abs(X[:, None] - X[None]).sum(axis=2)


def first(costs, among, k):
    return among[np.argsort(costs, axis=1, kind="stable")[:, :k]]


def from_scratch(d, y, split, k):
    """One fold by the definitions, with no shortcut."""
    train, test = np.flatnonzero(split.trains), split.tested
    inner, outer, numbers = d[np.ix_(train, train)], d[np.ix_(test, train)], np.arange(len(train))
    r = np.where(y[train][:, None] != y[train], inner, np.inf).min(axis=1)
    adapted = np.divide(outer, r, out=np.full_like(outer, np.inf), where=r > 0)
    np.fill_diagonal(inner, np.inf)
    training = Training(y[train].astype(int), first(inner, numbers, k), C=2)
    return training, Queries(first(outer, numbers, k), np.sort(outer, axis=1)[:, :k], first(adapted, numbers, k))


@pytest.mark.parametrize("case", ["breast_cancer", "digits8"])
def test_the_classifiers_agree_with_hub_miner(case):
    def table(name):
        return np.genfromtxt(GOLDEN / case / f"{name}.csv", delimiter=",", names=True, deletechars="")

    points = Points(np.loadtxt(GOLDEN / case / "features.csv", delimiter=",", skiprows=1), "l1")
    task = Task.fixed("label", table("labels")["label"].astype(np.int8), table("folds")["fold"])
    labels, chances = table("predictions"), table("probabilities")

    found = list(outcomes(lambda: points, graph(points, 30), [task], list(CLASSIFIERS), 10))

    assert len(found) == 80
    for outcome in found:
        column = {"h-FNN": "h-FNN-corrected"}.get(outcome.classifier, outcome.classifier)
        assert outcome.predicted.tolist() == labels[column][outcome.split.tested].tolist()
        assert outcome.probability == pytest.approx(chances[column][outcome.split.tested], abs=1e-5)


@pytest.mark.parametrize(("seed", "values", "depth"), [(0, 3, 12), (1, 50, 12), (2, 4, 0), (3, 1000, 4)])
def test_the_shortcuts_equal_a_search_in_each_fold(seed, values, depth, monkeypatch):
    """Few distinct values give ties and duplicates; shallow lists and grouped folds force the fallbacks."""
    monkeypatch.setattr(points_module, "_BLOCK", 5000)
    monkeypatch.setattr(validation, "_ADAPTED", 8000)
    rng, n, k = np.random.default_rng(seed), 130, 3
    X = rng.integers(values, size=(n, 4)).astype(np.float32)
    full = (rng.random(n) < 0.25).astype(np.int8)
    partial = np.where(rng.random(n) < 0.5, UNKNOWN, full).astype(np.int8)
    tasks = [
        Task.stratified("full", full),
        Task.fixed("grouped", full, np.argsort(np.argsort(X[:, 0])) // 45),
        Task.stratified("partial", partial),
        Task.asking("asked", partial, np.arange(n) % 2 == 0),
    ]
    points, d = Points(X, "l1"), l1(X)

    found = list(outcomes(lambda: points, graph(points, depth), tasks, ["AKNN", "HIKNN"], k))

    assert len(found) == 2 * (100 + 3 + 100 + 1)
    for outcome in found:
        expected = probabilities(outcome.classifier, *from_scratch(d, outcome.task.y, outcome.split, k))
        assert outcome.probability == pytest.approx(expected[:, 1])


def test_folds_are_stratified_and_leave_out_unknown_points():
    y = np.array([0] * 83 + [1] * 24 + [UNKNOWN] * 9, np.int8)
    task = Task.stratified("owl", y)

    assert (task.folds[:, y == UNKNOWN] == UNTESTED).all()
    assert len({folds.tobytes() for folds in task.folds}) == 10
    for split in task.splits():
        assert np.bincount(y[split.tested]).tolist() in ([8, 2], [8, 3], [9, 2])
        assert split.trains.sum() + len(split.tested) == 107


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_well_separated_classes_are_told_apart(classifier):
    """No point has a bad occurrence, so hw-kNN's standard deviation is 0."""
    y = np.arange(40, dtype=np.int8) // 20
    points = Points(np.arange(40)[:, None] + 1000.0 * y[:, None], "l1")
    task = Task.fixed("far", y, np.arange(40) % 4)

    for outcome in outcomes(lambda: points, graph(points, 9), [task], [classifier], 3):
        assert outcome.confusion() == [5, 0, 0, 5]


def test_an_exact_match_outvotes_any_near_one():
    training = Training(np.array([1, 0, 0]), np.array([[1, 2], [2, 0], [1, 0]]), C=2)
    queries = Queries(np.array([[0, 1]]), np.array([[0, 1e-9]], np.float32))
    assert probabilities("NWKNN", training, queries).tolist() == [[0, 1]]


def test_a_tie_goes_to_absent():
    assert predictions(np.array([[0.5, 0.5], [0.5 - 1e-12, 0.5 + 1e-12], [0.49, 0.51]])).tolist() == [0, 0, 1]


def test_classifiers_are_named_in_any_case():
    assert spelled("HW-knn") == "hw-kNN"
    with pytest.raises(WikisightError, match="Choose among kNN, AKNN"):
        spelled("svm")


def test_cosine_lists_are_exact_and_put_duplicates_at_zero():
    X = np.random.default_rng(0).normal(size=(200, 96))
    X[150:] = X[7]
    unit = X / np.linalg.norm(X, axis=1, keepdims=True)
    d = np.square(unit[:, None] - unit[None]).sum(axis=2) / 2
    np.fill_diagonal(d, np.inf)

    lists = graph(Points(X, "cosine"), 8)

    assert lists.rows.tolist() == first(d, np.arange(200), 8).tolist()
    assert lists.distances == pytest.approx(np.sort(d, axis=1)[:, :8], abs=1e-6)
    assert not lists.distances[7].any()


def test_a_list_ends_where_the_points_do():
    lists = graph(Points(np.array([[0.0], [1.0], [3.0]]), "l1"), 3)
    assert lists.rows.tolist() == [[1, 2, NONE], [0, 2, NONE], [1, 0, NONE]]
    assert lists.among(np.array([True, False, True]), 2).rows.tolist() == [[2, NONE], [0, 2], [0, NONE]]
    assert Lists.empty(2, 0).among(np.ones(2, bool), 1).rows.tolist() == [[NONE], [NONE]]
