"""The stored graph, its views, and the verbs that read them."""

import re
import threading

import numpy as np
import pytest

from tests import made
from wikisight import Progress, WikisightError
from wikisight.database.collections import get_collection
from wikisight.hubs import tagging
from wikisight.hubs.classifiers import CLASSIFIERS
from wikisight.hubs.graphs import ensure_graph, load_lists, load_vectors
from wikisight.spaces.neighbours.points import Points
from wikisight.spaces.space import Definition, create_space


class Cloud:
    """A collection of bare vectors, which a test can change in every way that ingesting and labelling do."""

    def __init__(self, db, metric="l1", name="cloud"):
        self.db = db
        with db.transaction() as tx:
            tx.run("INSERT INTO collection (name, source) VALUES (%(name)s, '')", name=name)
            self.collection = get_collection(tx, name)
            self.space = create_space(tx, name, Definition(kind="imported", metric=metric, dimension=6, owner="item"))
            tx.run("INSERT INTO collection_space VALUES (%(c)s, %(s)s)", c=self.collection.id, s=self.space.id)

    def add(self, vectors, positions):
        with self.db.transaction() as tx:
            insert = "INSERT INTO item (collection_id, position) SELECT %(c)s, unnest(%(p)s::int[]) RETURNING id"
            items = tx.column(insert, c=self.collection.id, p=list(map(int, positions)))
            self.space.store(tx, zip(items, np.float32(vectors), strict=True))
            tx.outdate(self.collection.items_topic)
        return items

    def change(self, statement, **parameters):
        with self.db.transaction() as tx:
            tx.run(statement.replace("VECTORS", self.space.table()), **parameters)
            tx.outdate(self.collection.items_topic)

    def label(self, name, items, classes, source="table", closed=False):
        with self.db.transaction() as tx:
            rows = [(item, name, source, bool(y), closed) for item, y in zip(items, classes, strict=True) if y >= 0]
            tx.copy("label", "item_id int8, name text, source text, present bool, closed bool", rows)
            tx.outdate(self.collection.labels_topic)

    def assert_exact(self, k=10):
        graph = ensure_graph(self.db, Progress(), self.collection, self.space, k)
        with self.db.transaction() as tx:
            items, vectors = load_vectors(tx, self.collection, self.space)
            stored = load_lists(tx, graph, items)
            assert tx.value("SELECT count(*) FROM neighbour_list") == len(items)
        rows = np.arange(len(items))
        rebuilt = Points(vectors, self.space.metric).nearest(rows, rows, min(2 * k + 10, len(items) - 1))
        assert np.array_equal(stored.rows, rebuilt.rows)
        assert np.array_equal(stored.distances, rebuilt.distances)


def query(db, statement):
    with db.transaction() as tx:
        return tx.run(statement).fetchall()


def nearest(X, k):
    d = np.abs(X[:, None] - X[None]).sum(axis=2)
    np.fill_diagonal(d, np.inf)
    return np.argsort(d, axis=1, kind="stable")[:, :k]


@pytest.fixture
def cloud(db):
    """120 points, labelled `east` by their first coordinate, with some noise."""
    cloud, rng = Cloud(db), np.random.default_rng(5)
    cloud.X = rng.normal(0, 100, size=(120, 6)).round()
    cloud.y = (cloud.X[:, 0] + rng.normal(0, 40, 120) > 50).astype(int)
    cloud.items = cloud.add(cloud.X, range(120))
    cloud.label("east", cloud.items, cloud.y)
    return cloud


@pytest.mark.parametrize("metric", ["l1", "cosine"])
def test_an_updated_graph_equals_a_rebuilt_one(db, metric):
    """Small whole numbers give many ties, which go by position."""
    cloud, rng = Cloud(db, metric), np.random.default_rng(2)
    positions = iter(rng.permutation(1000))
    items = []
    for count in (8, 20, 3, 200, 1, 5):
        items += cloud.add(rng.integers(1, 4, size=(count, 6)), [next(positions) for _ in range(count)])
        cloud.assert_exact()
    for statement in (
        "DELETE FROM item WHERE id = ANY (%(some)s)",
        "UPDATE item SET position = position + 1000 WHERE id = ANY (%(some)s)",
        "UPDATE VECTORS SET embedding = '[2,2,2,1,3,2]' WHERE id = ANY (%(some)s)",
        "UPDATE VECTORS SET embedding = NULL WHERE id = ANY (%(some)s)",
    ):
        cloud.change(statement, some=rng.choice(items, 4).tolist())
        cloud.assert_exact()
    cloud.assert_exact(k=15)
    cloud.change("DELETE FROM item WHERE id > %(last)s", last=items[12])
    cloud.assert_exact(k=15)


def test_a_newcomer_rewrites_only_the_lists_that_it_enters(cloud, db):
    cloud.assert_exact()
    (before,) = query(db, "SELECT DISTINCT xmin::text FROM neighbour_list")
    cloud.add([[900, 900, 900, 900, 900, 900]], [120])
    cloud.assert_exact()
    assert query(db, "SELECT xmin::text FROM neighbour_list").count(before) == 120


@pytest.mark.parametrize("k", [3, 10])
def test_label_statistics_count_the_edges_with_both_ends_known(cloud, library, db, k):
    y = np.where(np.arange(120) % 3 == 0, -1, 1 - cloud.y)
    cloud.label("west", cloud.items, y)
    D = nearest(cloud.X, k)
    owner = np.broadcast_to(y[:, None], D.shape)
    known = (owner >= 0) & (y[D] >= 0)
    good, bad = (np.bincount(D[known & same], minlength=120) for same in (owner == y[D], owner != y[D]))

    east, west = library.report_hubness("cloud", neighbours=k)

    assert (east.items, west.items) == (120, 80)
    assert east.mismatch_rate == pytest.approx((cloud.y[D] != cloud.y[:, None]).mean())
    assert west.mismatch_rate == pytest.approx(bad.sum() / known.sum())
    columns = f"good_occurrence, bad_occurrence FROM label_occurrences WHERE label = 'west' AND k = {k}"
    assert query(db, f"SELECT {columns} ORDER BY item_id") == list(zip(good[y >= 0], bad[y >= 0], strict=True))


def test_class_folders_imply_their_negatives(cloud, library):
    cloud.label("in", cloud.items, np.where(cloud.y, 1, -1), "folder", closed=True)
    cloud.label("out", cloud.items, np.where(cloud.y, -1, 1), "folder", closed=True)
    rows = library.report_hubness("cloud")
    assert [row.label for row in rows] == ["east", "in", "out"]
    assert len({(row.items, round(row.mismatch_rate, 9), round(row.reverse_entropy, 9)) for row in rows}) == 1


def test_views_show_that_they_are_stale_until_refreshed(cloud, library, db):
    def stale():
        return sorted({name.split()[0] for (name,) in query(db, "SELECT name FROM freshness WHERE stale")})

    (before,) = library.report_hubness("cloud")
    assert stale() == []

    cloud.label("east", cloud.items[:30], 1 - cloud.y[:30], "person")
    assert stale() == ["label"]
    assert library.report_hubness("cloud")[0].mismatch_rate > before.mismatch_rate

    cloud.add(cloud.X[:5] + 1, range(120, 125))
    assert stale() == ["graph", "label", "occurrence"]
    library.refresh()
    assert stale() == []
    assert query(db, "SELECT items FROM hubness") == [(125,)]


def test_two_reports_at_once_agree(cloud, library):
    found = []
    threads = [threading.Thread(target=lambda: found.append(library.report_hubness("cloud"))) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert found[0] == found[1]


def test_an_unlabelled_collection_has_skewness_and_hubs(db, library, cli, tmp_path):
    X = np.random.default_rng(0).normal(0, 100, size=(150, 6)).round()
    Cloud(db).add(X, range(150))
    N = np.bincount(nearest(X, 10).ravel(), minlength=150)

    (row,) = cli("report", "hubness", "--collection", "cloud", "--format", "json", "--html", tmp_path / "a.html").rows

    assert row["skewness"] == pytest.approx(((N - 10) ** 3).mean() / N.std() ** 3)
    assert (row["hubs"], row["label"], row["mismatch_rate"]) == ((10 + 2 * N.std() <= N).sum(), None, None)
    assert re.findall(r"<figcaption>(Figure \d+)", (tmp_path / "a.html").read_text()) == ["Figure 2"]
    with pytest.raises(WikisightError, match="no labels to learn from"):
        library.report_knn("cloud")


def test_equal_occurrences_make_no_hubs(db, library):
    Cloud(db).add(np.eye(6), range(6))
    (row,) = library.report_hubness("cloud", neighbours=5)
    assert (row.skewness, row.hubs, row.gini, row.robin_hood) == (0, 0, 0, 0)


def test_hubs_bad_hubs_and_orphans_come_with_who_is_drawn_to_them(cloud, library):
    D = nearest(cloud.X, 10)
    N = np.bincount(D.ravel(), minlength=120)
    BN = np.bincount(D[cloud.y[D] != cloud.y[:, None]], minlength=120)

    (hub,) = library.hubs("cloud", limit=1, drawn=100)
    (bad,) = library.hubs("cloud", "bad_hubs", limit=1, drawn=100)

    assert (hub.item.position, hub.occurrence) == (N.argmax(), N.max())
    assert sorted(item.position for item in hub.drawn) == np.flatnonzero((N.argmax() == D).any(axis=1)).tolist()
    assert (bad.item.position, bad.label, bad.bad_occurrence) == (BN.argmax(), "east", BN.max())
    assert [item.labels != bad.item.labels for item in bad.drawn] == [i < BN.max() for i in range(bad.occurrence)]
    assert [o.item.position for o in library.hubs("cloud", "orphans")] == np.flatnonzero(N == 0).tolist()
    counts = {row.occurrence: row.items for row in library.occurrence_distribution("cloud")}
    assert counts == dict(zip(*np.unique(N, return_counts=True), strict=True))


def test_the_paper_is_drawn_in_one_command(cloud, cli, db, tmp_path):
    cloud.label("<b>rare</b>", cloud.items, np.arange(120) < 9)

    done = cli("report", "knn", "--collection", "cloud", "--format", "json", "--html", tmp_path / "paper.html")

    assert [(row["label"], row["classifier"]) for row in done.rows] == [("east", name) for name in CLASSIFIERS]
    assert all(row["true_positives"] + row["false_negatives"] == pytest.approx(cloud.y.sum()) for row in done.rows)
    assert "<b>rare</b> (9 with it, 111 without)" in done.err
    assert query(db, "SELECT count(*) FROM confusion") == [(800,)]
    page = (tmp_path / "paper.html").read_text()
    assert re.findall(r"<figcaption>(?:Figure|Table) (\w+)", page) == ["I", *map(str, range(2, 13))]
    assert "The worst hubs in cloud" in page
    assert "<b>rare" not in page
    assert cli("report", "knn", "--collection", "cloud", "--format", "json").rows == done.rows


@pytest.mark.parametrize("classifier", ["aknn", "NHBNN"])
def test_suggestions_are_for_unknown_labels_and_the_graph_does_not_change_them(
    cloud, library, db, monkeypatch, classifier
):
    far_east, far_west = cloud.add([[250, 0, 0, 0, 0, 0], [-250, 0, 0, 0, 0, 0]], [120, 121])

    direct = library.suggest_labels("cloud", classifier=classifier)

    assert [(s.item_id, s.label, s.present) for s in direct] == [(far_east, "east", True), (far_west, "east", False)]
    assert query(db, "SELECT count(*) FROM label UNION ALL SELECT count(*) FROM graph") == [(120,), (0,)]
    monkeypatch.setattr(tagging, "_FEW", 0)
    assert library.suggest_labels("cloud", [far_west, cloud.items[0]], classifier=classifier) == direct[1:]


def test_nothing_is_suggested_before_there_are_labels(db, library):
    items = Cloud(db).add(np.eye(6), range(6))
    assert library.suggest_labels("cloud") == library.suggest_labels("cloud", items) == []
    assert library.suggest_labels("cloud", []) == []


def test_new_photos_are_tagged_like_a_collection(tiny, photos, library, cli, tmp_path):
    library.ingest_images(photos, folder_labels=True)
    new = made.picture(tmp_path / "new.png", "blue", seed=99)

    rows = cli("tag", new, "--like", "photos", "--neighbours", 2, "--format", "json").rows

    assert [(row["path"], row["present"]) for row in rows] == [(str(new), True)] + [(str(new), False)] * 3
    assert rows[0]["label"] == "blue"
    for classifier in CLASSIFIERS:
        tags = library.tag(new.read_bytes(), "photos", classifier=classifier, neighbours=2)
        assert [tag.label for tag in tags if tag.present] == ["blue"]
    (hub,) = library.hubs("photos", "orphans", neighbours=1, limit=1)
    assert hub.item.thumbnail.startswith(b"\xff\xd8")
    with pytest.raises(WikisightError, match="lower --neighbours"):
        library.tag(new, "photos", neighbours=12)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--neighbours", 120], "120 vectors in cloud, too few for 120 neighbours"),
        (["--neighbours", 0], "from 1 to 200"),
        (["--label", "north"], "no label 'north'. Choose from: east"),
        (["--classifier", "svm"], "no classifier 'svm'"),
        (["--space", "nowhere"], "no space named 'nowhere'"),
        (["--html", "no/such/folder/page.html"], "a folder that exists"),
        (["--folds", "absent.csv"], "no file absent.csv"),
    ],
)
def test_a_mistake_gets_one_line(cloud, cli, arguments, message):
    done = cli("report", "knn", "--collection", "cloud", *arguments)
    assert (done.status, done.out, done.err.count("\n")) == (1, "", 1)
    assert message in done.err


def test_a_label_recounts_only_its_own_collection_and_a_tag_needs_no_graph(library, tmp_path, monkeypatch):
    rows = [f"{x},{y},{'east' if x > 0.5 else 'west'}" for x, y in np.random.default_rng(0).random((3000, 2))]
    (tmp_path / "set.csv").write_text("\n".join(["x,y,label", *rows]))
    for name in ("one", "other"):
        library.ingest_vectors(tmp_path / "set.csv", name, space="plane", metric="l1")
    assert library.sql("SELECT reltuples FROM pg_class WHERE relname IN ('item', 'label')").rows == [(6000,)] * 2
    [(plan,)] = library.sql("EXPLAIN (FORMAT JSON) SELECT item_id FROM items WHERE collection = 'other'").rows
    assert plan[0]["Plan"]["Plan Rows"] > 1000
    item = library.items("one")[0].item_id
    library.sql(f"DELETE FROM label WHERE item_id = {item}", write=True)
    assert [each.label for each in library.suggest_labels("one", [item]) if each.present] == ["east"]
    assert library.sql("SELECT count(*) FROM graph").rows == [(0,)]
    for name in ("one", "other"):
        library.report_hubness(name)
    written = "SELECT xmin::text FROM label_summary WHERE label = 'east' ORDER BY graph_id"
    before = library.sql(written).rows
    library.set_labels("one", item, {"east": False})
    assert library.report_hubness("one")[0].items == 3000
    assert [old == new for old, new in zip(before, library.sql(written).rows, strict=True)] == [False, True]
    library.set_labels("one", item, {"east": True})
    library.report_hubness("one")
    newest = "SELECT count(*) FROM label_reach GROUP BY xmin::text ORDER BY xmin::text::bigint DESC LIMIT 1"
    assert library.sql(newest).rows[0][0] < 100

    before = library.sql(written).rows
    (tmp_path / "set.csv").write_text("\n".join(["x,y,label", *rows, "0.1,0.1,west"]))
    library.ingest_vectors(tmp_path / "set.csv", "one", space="plane", metric="l1")
    assert library.report_hubness("one")[0].items == 3001
    assert [old == new for old, new in zip(before, library.sql(written).rows, strict=True)] == [False, True]
