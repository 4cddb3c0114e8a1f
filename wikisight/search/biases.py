"""Hub correction by nearest-neighbour normalisation (NNN; Chowdhury et al. 2024).

A hub is close to many queries, whatever they ask. A target's bias is a share of its mean cosine to its nearest
neighbours in a bank of likely queries: the collection's captions for a picture, and pictures for a text.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from psycopg import sql

from wikisight.database.claims import glance
from wikisight.database.collections import Collection, all_collections
from wikisight.database.connection import Database
from wikisight.database.freshness import ensure
from wikisight.database.queries import Queries
from wikisight.database.topics import ARTICLES, CAPTIONS
from wikisight.database.transaction import Transaction
from wikisight.encoders.base import Array
from wikisight.spaces.space import Space

SQL = Queries(__file__)
# Among few queries, being near some of them shows relevance rather than hubness.
LEAST_BANK = 200
_LARGEST_BANK = 8192
_NEIGHBOURS = 1024
_BLOCK = 2048


@dataclass(frozen=True)
class Correction:
    """`targets` and `bank` name queries that give an id, the item that it belongs to, and a vector.

    A neighbour counts by its rank to the power of `-decay`. The nearest few tell most about recall, and the many beyond
    about skewness. But an article's nearest few are the photos of its subject, which must not count against it.

    If `levelled`, each query's cosines count from its own nearness to the targets, as in CSLS. A caption that suits
    every picture then tells no more than one that suits few.

    Unless they are `centred` on a mean of zero, one target's bias does not depend on which others there are.
    """

    targets: str
    bank: str
    strength: float
    decay: float
    levelled: bool = False
    centred: bool = True


CORRECTIONS = {
    "item": Correction("items", "captions", strength=0.5, decay=1, levelled=True),
    "caption": Correction("captions", "items", strength=0.5, decay=1),
    "article": Correction("articles", "items", strength=0.25, decay=0, centred=False),
}


@dataclass(frozen=True)
class Vectors:
    ids: Array
    items: Array
    matrix: Array


class _Bank:
    """The `yardstick` is a sample of the targets."""

    def __init__(self, queries: Vectors, yardstick: Vectors, correction: Correction) -> None:
        self._queries, self._correction = queries, correction
        self._levels = self._nearness(_cosines(queries, yardstick)) if correction.levelled else 0
        # With a mean of zero, a corrected collection can be ranked beside one that has no captions.
        self._mean = self._hubness(yardstick).mean() if correction.centred else 0

    def biases(self, targets: Vectors) -> Iterator[tuple[int, float]]:
        biases = self._correction.strength * (self._hubness(targets) - self._mean)
        return zip(targets.ids.tolist(), biases.tolist(), strict=True)

    def _hubness(self, targets: Vectors) -> Array:
        return self._nearness(_cosines(targets, self._queries) - self._levels)

    def _nearness(self, cosines: Array) -> Array:
        count = min(_NEIGHBOURS, max(1, cosines.shape[1] // 2))
        nearest = np.sort(np.partition(cosines, -count, axis=1)[:, -count:])
        weights = np.arange(count, 0, -1, dtype=np.float32) ** -self._correction.decay
        return np.asarray(nearest @ (weights / weights.sum()))


def _cosines(rows: Vectors, columns: Vectors) -> Array:
    """A picture and its own captions are left out of each other's banks: they are close for a good reason."""
    cosines: Array = rows.matrix @ columns.matrix.T
    cosines[rows.items[:, None] == columns.items] = -1
    return cosines


def ensure_biases(db: Database, space: Space, target: str) -> bool:
    """Returns whether any are to be applied.

    Pictures and captions are corrected within their collection, and articles against all pictures.
    """
    texts = space.table("article" if target == "article" else "caption")
    name = f"{target} biases in {space.topic}"
    with glance(db) as tx:
        if not tx.value(SQL.ever_had_texts.format(texts=sql.Identifier(texts)), name=name):
            return False
        collections = all_collections(tx)
    topics = [space.topic, texts, ARTICLES if target == "article" else CAPTIONS]

    def build(tx: Transaction) -> None:
        for collection in [None] if target == "article" else collections:
            _update(tx, space, target, collection)

    ensure(db, name, [*topics, *(c.items_topic for c in collections)], build)
    with glance(db) as tx:
        return bool(tx.value(SQL.any_stored, space=space.id, target=target))


def compute_biases(
    tx: Transaction, space: Space, correction: Correction, queries: list[int], targets: list[int], wanted: list[int]
) -> list[tuple[int, float]]:
    """The id and bias of those `wanted` among all the `targets`, with these `queries` as the bank."""
    load_targets = partial(_load, tx, space, correction.targets)
    bank = _Bank(
        _load(tx, space, correction.bank, queries),
        load_targets(_yardstick(targets)[: None if correction.centred else 1]),
        correction,
    )
    blocks = (load_targets(wanted[start : start + _BLOCK]) for start in range(0, len(wanted), _BLOCK))
    return [each for block in blocks for each in bank.biases(block)]


def _load(tx: Transaction, space: Space, source: str, ids: list[int]) -> Vectors:
    query = sql.SQL("SELECT {} FROM ({}) AS s WHERE id = ANY (%(ids)s::bigint[]) ORDER BY id")
    rows = space.format(getattr(SQL, source))
    keys, matrix = tx.matrix(query.format(sql.SQL("id, embedding"), rows), ids=ids, collection=None)
    items = tx.column(query.format(sql.SQL("item_id"), rows), ids=ids, collection=None)
    return Vectors(keys, np.array(items), matrix)


def _ids_of(tx: Transaction, space: Space, source: str, collection: Collection | None) -> list[int]:
    query = sql.SQL("SELECT id FROM ({}) AS s ORDER BY id").format(space.format(getattr(SQL, source)))
    return tx.column(query, collection=collection and collection.id)


def _update(tx: Transaction, space: Space, target: str, collection: Collection | None) -> None:
    correction, scope = CORRECTIONS[target], {"space": space.id, "target": target}
    bank_ids = bank_of(_ids_of(tx, space, correction.bank, collection))
    if not bank_ids and not tx.value(SQL.any_stored, **scope):
        return
    ids = _ids_of(tx, space, correction.targets, collection)
    if not (bank_ids and ids):
        tx.run(SQL.drop_outdated, **scope, ids=ids, basis=None)
        return
    yardstick = _yardstick(ids) if correction.centred else None
    basis = int.from_bytes(hashlib.sha256(repr((bank_ids, yardstick, correction)).encode()).digest()[:7])
    tx.run(SQL.drop_outdated, **scope, ids=ids, basis=basis)
    if missing := tx.column(SQL.missing, **scope, ids=ids):
        biases = compute_biases(tx, space, correction, bank_ids, ids, missing)
        rows = ((space.id, target, key, value, basis) for key, value in biases)
        tx.copy("bias", "space_id int8, target text, id int8, value float4, basis int8", rows)


def bank_of(queries: list[int]) -> list[int]:
    """Those of the queries that make the bank: none, if they are too few to tell a hub by."""
    return _steady_sample(queries) if len(queries) >= LEAST_BANK else []


def _yardstick(ids: list[int]) -> list[int]:
    return _steady_sample(ids)[:_BLOCK]


def _steady_sample(ids: list[int]) -> list[int]:
    """An even sample that changes only when a large set has grown by a tenth, so most additions are cheap."""
    count = len(ids) if len(ids) <= 1000 else int(1000 * 1.1 ** int(np.log(len(ids) / 1000) / np.log(1.1)))
    return ids[: count : -(-count // _LARGEST_BANK) or 1]
