"""The stored neighbour graph of a collection in a space."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from wikisight.database.arrays import pack, unpack
from wikisight.database.collections import Collection, all_collections
from wikisight.database.connection import Database
from wikisight.database.freshness import ensure
from wikisight.database.queries import Queries
from wikisight.database.topics import Topic
from wikisight.database.transaction import Transaction
from wikisight.progress import Progress
from wikisight.spaces.neighbours.points import NONE, Floats, Lists, Points, Rows
from wikisight.spaces.neighbours.updates import Ids, Members, rows_of, update
from wikisight.spaces.space import Space, all_spaces

SQL = Queries(__file__)
DEFAULT_K = 10


@dataclass(frozen=True)
class Graph:
    id: int
    collection: Collection
    space: Space

    @property
    def name(self) -> str:
        return f"graph {self.id} ({self.collection.name}, {self.space.name})"

    @property
    def sizes_topic(self) -> str:
        return Topic.NEIGHBOURS.of(self.id)

    @property
    def topics(self) -> list[str]:
        return [self.collection.items_topic, self.space.topic, self.sizes_topic]


@dataclass(frozen=True)
class _Stored:
    depth: int
    items: list[int]
    checksums: list[int]
    deep_enough: bool | None


def depth_for(k: int) -> int:
    """Enough that k neighbours nearly always remain when a fold's test points are dropped."""
    return 2 * k + 10


def all_graphs(tx: Transaction) -> list[Graph]:
    found = tx.run(SQL.all).fetchall()
    collections, spaces = {c.id: c for c in all_collections(tx)}, {s.id: s for s in all_spaces(tx)}
    return [Graph(graph, collections[collection], spaces[space]) for graph, collection, space in found]


def ensure_graph(db: Database, progress: Progress, collection: Collection, space: Space, k: int = DEFAULT_K) -> Graph:
    """The collection's graph, up to date and deep enough for k. Fill the space first."""
    sizes = sorted({DEFAULT_K, k})
    wanted = {"collection": collection.id, "space": space.id, "sizes": sizes}
    with db.transaction() as tx:
        if not (ready := tx.value(SQL.find, **wanted)):
            tx.run(SQL.open, **wanted, depth=depth_for(max(sizes)))
        graph = Graph(ready or tx.value(SQL.find, **wanted), collection, space)
        if not ready:
            tx.outdate(graph.sizes_topic)
    ensure(db, graph.name, graph.topics, partial(_build, progress, graph))
    return graph


def load_vectors(tx: Transaction, collection: Collection, space: Space, only: Ids | None = None) -> tuple[Ids, Floats]:
    """The items that have a vector, in the order of their positions."""
    chosen = None if only is None else only.tolist()
    items, vectors = tx.matrix(space.format(SQL.vectors), collection=collection.id, only=chosen)
    return items, vectors.reshape(len(items), space.dimension)


def load_members(tx: Transaction, graph: Graph) -> Ids:
    return np.array(_stored(tx, graph).items, np.int64)


def load_lists(tx: Transaction, graph: Graph, items: Ids, depth: int | None = None) -> Lists:
    """The stored lists of `items`, whole or to a `depth`, as rows of `items`. Any other neighbour is NONE."""
    stored = list(tx.stream(SQL.lists, graph=graph.id, depth=depth))
    if not stored:
        return Lists.empty(len(items), 1)
    owners, neighbours, distances = zip(*stored, strict=True)
    found = Lists(rows_of(unpack(neighbours, "int8"), items), unpack(distances, "float4"))
    rows = rows_of(np.array(owners), items)
    lists = Lists.empty(len(items), found.rows.shape[1])
    lists[rows[rows != NONE]] = found[rows != NONE]
    return lists


def _stored(tx: Transaction, graph: Graph) -> _Stored:
    return tx.rows(_Stored, SQL.members, graph=graph.id)[0]


def _build(progress: Progress, graph: Graph, tx: Transaction) -> None:
    stored = _stored(tx, graph)
    before = Members(np.array(stored.items, np.int64), np.array(stored.checksums, np.int64))
    items, vectors = load_vectors(tx, graph.collection, graph.space)
    members = Members.of(items, vectors)
    unchanged = np.zeros(len(items), bool)
    lists = Lists.empty(len(items), stored.depth)
    if stored.deep_enough:
        rows = before.rows_in(members)
        unchanged[rows[rows != NONE]] = True
        lists = load_lists(tx, graph, np.where(unchanged, items, NONE))
    changed = update(Points(vectors, graph.space.metric, overwrite=True), lists, unchanged, progress, graph.space.name)
    tx.run(
        SQL.drop_lists, graph=graph.id, items=[*np.setdiff1d(before.items, items).tolist(), *items[changed].tolist()]
    )
    _store(tx, graph, items, lists, changed)
    tx.run(SQL.set_members, graph=graph.id, items=items.tolist(), checksums=members.checksums.tolist())
    tx.run(SQL.analyze)


def _store(tx: Transaction, graph: Graph, items: Ids, lists: Lists, changed: Rows) -> None:
    rewritten = lists[changed][:, : len(items) - 1]
    columns = items[changed].tolist(), pack(items[rewritten.rows], "int8"), pack(rewritten.distances, "float4")
    rows = ((graph.id, *row) for row in zip(*columns, strict=True))
    tx.copy("neighbour_list", "graph_id int8, item_id int8, neighbours bytea, distances bytea", rows)
