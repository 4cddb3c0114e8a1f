"""Keeping the materialized views of `schema/sql/hubness.sql` current."""

from functools import partial

from psycopg import sql

from wikisight.database.connection import Database
from wikisight.database.freshness import ensure, mark_stale
from wikisight.database.queries import Queries
from wikisight.database.transaction import Transaction
from wikisight.hubs.graphs import Graph, all_graphs
from wikisight.progress import Progress

SQL = Queries(__file__)
# Each reads those before it. The first group needs no labels, so a new label leaves it alone.
_OCCURRENCE_VIEWS = ("neighbourhoods", "occurrences", "hubness")
_LABEL_VIEWS = ("label_hubness", "class_hubness")


def ensure_views(db: Database, progress: Progress, *, labels: bool = True) -> None:
    """Bring the views up to date with the graphs as they are stored."""
    with db.transaction() as tx:
        graphs = all_graphs(tx)
    # With the graphs' own topics, so that `freshness` calls a view stale as soon as its graph is.
    topics = {topic for graph in graphs for topic in (graph.name, *graph.topics)}
    ensure(db, "occurrence views", list(topics), partial(_refresh, progress, _OCCURRENCE_VIEWS))
    if not labels:
        return

    def build(tx: Transaction) -> None:
        counts = {f"label counts of {graph.name}": graph for graph in graphs}
        for name in counts.keys() - tx.column(SQL.fresh, names=list(counts)):
            graph = counts[name]
            # Not on its space's vectors, which every ingest into any collection adds to.
            its = [graph.name, graph.sizes_topic, graph.collection.labels_topic, graph.collection.items_topic]
            ensure(db, name, its, partial(_count_labels, db, progress, graph))
        _refresh(progress, _LABEL_VIEWS, tx)

    topics |= {"occurrence views", *(graph.collection.labels_topic for graph in graphs)}
    ensure(db, "label views", list(topics), build)


def outdate_views(tx: Transaction) -> None:
    mark_stale(tx, "occurrence views", "label views")


def _count_labels(db: Database, progress: Progress, graph: Graph, tx: Transaction) -> None:
    # Another command may have changed the graph since. It must now stay as the occurrences were counted from it.
    tx.lock(graph.name)
    ensure_views(db, progress, labels=False)
    with progress.task(f"Counting the labels of neighbours in {graph.collection.name}"):
        tx.run(SQL.clear, graph=graph.id)
        tx.run(SQL.scope, graph=graph.id, collection=graph.collection.id)
        tx.run("ANALYZE marked")
        tx.run(SQL.no_loops)
        sizes = tx.column(SQL.sizes, graph=graph.id)
        tx.run(SQL.drop_reach, graph=graph.id, sizes=sizes)
        for k in sizes:
            for step in (SQL.reach, SQL.summary):
                tx.run(step, graph=graph.id, k=k)


def _refresh(progress: Progress, views: tuple[str, ...], tx: Transaction) -> None:
    tx.run(SQL.no_loops)
    with progress.task("Counting occurrences", len(views)) as advance:
        for view in map(sql.Identifier, views):
            # The next view's plan depends on this one's statistics.
            tx.run(sql.SQL("REFRESH MATERIALIZED VIEW CONCURRENTLY {0}; ANALYZE {0}").format(view))
            advance(1)
