"""Searching pictures: by words, by pictures, or by a filter alone."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wikisight.database.arrays import array_text, unpack_vectors
from wikisight.database.claims import glance
from wikisight.database.collections import Collection, all_collections, existing_path
from wikisight.database.connection import Database
from wikisight.database.queries import Queries
from wikisight.database.transaction import Transaction
from wikisight.encoders.base import Array
from wikisight.errors import WikisightError
from wikisight.progress import Progress, first_few
from wikisight.search.aims import LOOK_AHEAD, Aim, Query, aim_at
from wikisight.search.biases import ensure_biases
from wikisight.search.duplicates import find_groups
from wikisight.search.filters import Selection
from wikisight.search.shortlists import Shortlists
from wikisight.search.words import Matches, ensure_names, match_words
from wikisight.spaces.kinds import fill_space
from wikisight.spaces.models import dual_encoder
from wikisight.spaces.neighbours.points import Points
from wikisight.spaces.space import Space, usual_space

SQL = Queries(__file__)
# Biases re-rank this many more than were asked for, fetched by bare distance.
_SPARE_CANDIDATES = 200
# The index is coarse, so the true nearest may be this far down its list.
_SHORTLIST_MARGIN = 200
# The most that the text match adds, in the model's logits: about the gap from an unrelated picture to a matching one.
_TEXT_LOGITS = 17
_SPARE_TEXT_MATCHES = 2000


@dataclass(frozen=True)
class Hit:
    """`similarity` is the bare cosine, or minus the L1 distance. `score` adds the hub correction and the text match.

    Both are 0 under a filter alone. A picture is `missing` if the last scan of its collection did not find it.
    """

    rank: int
    path: Path | None
    score: float
    relevant: bool
    caption: str | None
    collection: str
    similarity: float
    fields: dict[str, str]
    item_id: int
    missing: bool


@dataclass(frozen=True)
class Scope:
    """Which pictures are searched, and how many are wanted. With no `selection`, all are."""

    space: str | None
    collection: Collection | None
    selection: Selection | None
    k: int
    fold: bool
    shortlists: Shortlists


@dataclass(frozen=True)
class _Found:
    """The best `depth` by score, and after them the best of the rest that hold every word."""

    items: Array
    vectors: Array
    scores: Array
    similarities: Array
    whole: Array


def search(db: Database, progress: Progress, query: Query, scope: Scope, match_text: bool) -> list[Hit]:
    """Matches come first, and each part of the list is in the order of its scores."""
    space = _searched_space(db, progress, scope)
    aim = aim_at(db, progress, space, query)
    corrected = bool(query.text) and ensure_biases(db, space, "item")
    weight = _TEXT_LOGITS / dual_encoder(space, progress).manifest.logit_scale if query.text else 0
    text = query.text if match_text else None
    if match_text and (query.text or query.avoided):
        ensure_names(db)
    with glance(db) as tx:
        tx.run(SQL.plan_once)
        said = [match_words(tx, each) for each in query.avoided if match_text]
        avoided = np.concatenate([np.empty(0, int), *(each.items[each.whole] for each in said)])
        ranking = _Ranking(tx, space, scope, aim, corrected, weight, avoided)
        hits = ranking.hits(match_words(tx, text) if text else Matches.none())
        # "Rosen" may be the start of a name, but "rose" is not looking for Rosenheim.
        if text and not any(hit.relevant for hit in hits):
            begun = match_words(tx, text, beginnings=True)
            hits = ranking.hits(begun) if len(begun.items) else hits
    return hits


def listing(db: Database, progress: Progress, scope: Scope) -> list[Hit]:
    """What passes a filter, in the collections' order."""
    space = _searched_space(db, progress, scope) if scope.fold else None
    with db.transaction() as tx:
        items = np.array(in_order(tx, scope.selection, None if space else scope.k), int)
        if space:
            items = _first_of_each_group(tx, space, items, scope.k)
        return _hits(tx, items[: scope.k], np.zeros(len(items)), np.zeros(len(items)), np.ones(len(items), bool))


def in_order(tx: Transaction, selection: Selection | None, limit: int | None, offset: int = 0) -> list[int]:
    """A picture that is in several collections is listed once."""
    return tx.column(SQL.in_order, items=selection and array_text(selection.items), limit=limit, offset=offset)


@dataclass(frozen=True)
class _Ranking:
    tx: Transaction
    space: Space
    scope: Scope
    aim: Aim
    corrected: bool
    text_weight: float
    avoided: Array

    def hits(self, matches: Matches) -> list[Hit]:
        k, selection = self.scope.k, self.scope.selection
        matches = matches.only(selection.holds(matches.items)) if selection else matches
        depth = k + LOOK_AHEAD
        while True:
            found = self._best(matches, depth)
            count, rows = self.aim.matching(found.vectors[:depth]), np.arange(len(found.items))
            unwanted = self.aim.avoids(found.vectors) | np.isin(found.items, self.avoided)
            relevant = ((rows < count) | found.whole) & ~unwanted
            order = np.lexsort((unwanted, ~relevant))
            if self.scope.fold:
                order = order[_unlike_earlier(self.tx, found.items[order], found.vectors[order])]
            # Those that were folded away or are unwanted leave room for rows that have not been fetched.
            sound = ~unwanted[order] & ((order < depth - LOOK_AHEAD) | (count <= depth - LOOK_AHEAD))
            if len(rows) < depth or sound.sum() >= k:
                best = order[:k]
                return _hits(self.tx, found.items[best], found.scores[best], found.similarities[best], relevant[best])
            depth *= 3

    def _best(self, matches: Matches, depth: int) -> _Found:
        space, selection = self.space, self.scope.selection
        candidates = depth + _SPARE_CANDIDATES * self.corrected
        keys = self.scope.shortlists.nearest(self.tx, space, self.aim.vector, candidates + _SHORTLIST_MARGIN, selection)
        items = selection.items if selection else None
        if selection and keys is not None:
            items = selection.items[np.isin(selection.keys(space.owner), keys, kind="table")]
        if keys is None:
            self.tx.run(SQL.plan_each)
        among = SQL.shortlisted if keys is not None else SQL.of_any_item if items is None else SQL.of_items
        matches = matches.only(np.lexsort((-matches.evidence, ~matches.whole))[: depth + _SPARE_TEXT_MATCHES])
        rows = self.tx.all(
            space.format(SQL.search, among=space.format(among), wanted=SQL.any_item if items is None else SQL.given),
            query=self.aim.vector,
            keys=None if keys is None else array_text(keys),
            items=None if items is None else array_text(items),
            matched=array_text(matches.items),
            evidence=array_text(matches.evidence * self.text_weight),
            whole=array_text(matches.whole),
            corrected_space=space.id if self.corrected else None,
            candidates=candidates,
            depth=depth,
        )
        if keys is None:
            self.tx.run(SQL.plan_once)
        ids, vectors, scores, similarities, whole = list(zip(*rows, strict=True)) or [()] * 5
        matrix = unpack_vectors(vectors) if rows else np.empty((0, space.dimension), np.float32)
        return _Found(np.array(ids, int), matrix, np.array(scores), np.array(similarities), np.array(whole, bool))


def _first_of_each_group(tx: Transaction, space: Space, items: Array, k: int) -> Array:
    depth = k
    while True:
        depth *= 3
        places, vectors = tx.matrix(space.format(SQL.vectors), items=array_text(items[:depth]))
        kept = items[places][_unlike_earlier(tx, items[places], vectors)]
        if len(kept) >= k or depth >= len(items):
            return np.asarray(kept)


def _unlike_earlier(tx: Transaction, items: Array, vectors: Array) -> Array:
    """The places of those that are no copy of an earlier one, nor of its burst."""
    return np.sort(np.unique(find_groups(tx, Progress(), items, Points(vectors, "cosine")).bursts, True)[1])


def _hits(tx: Transaction, items: Array, scores: Array, similarities: Array, relevant: Array) -> list[Hit]:
    facts = {item: rest for item, *rest in tx.all(SQL.facts, items=array_text(items))}
    hits: list[Hit] = []
    for item, score, similarity, fits in zip(
        *(a.tolist() for a in (items, scores, similarities, relevant)), strict=False
    ):
        if item in facts:
            paths, caption, collection, fields, missing = facts[item]
            hits.append(
                Hit(
                    len(hits) + 1,
                    existing_path(paths),
                    score,
                    fits,
                    caption,
                    collection,
                    similarity,
                    fields,
                    item,
                    missing,
                )
            )
    return hits


def _searched_space(db: Database, progress: Progress, scope: Scope) -> Space:
    """A search never waits for an ingest that is under way; only a space that is new to its pictures is filled."""
    with glance(db) as tx:
        filled = tx.rows(Space, SQL.spaces_in_use, collection=scope.collection and scope.collection.id)
        names = [each.name for each in filled]
        name = scope.space or usual_space(names)
        has_items, waiting, lacking = tx.all(SQL.readiness, space=name)[0]
    if not has_items:
        raise WikisightError("The library has no pictures. Add some: wikisight ingest images FOLDER")
    if name not in names:
        with db.transaction() as tx:
            collections = [scope.collection] if scope.collection else all_collections(tx)
        return [fill_space(db, progress, name, collection) for collection in collections][0]  # noqa: RUF015
    if waiting:
        progress.note(f"{waiting:,} pictures wait for their vectors and were not searched. `wikisight worker` helps.")
    if lacking and not scope.collection:
        progress.note(
            f"Not searched, as they have no vectors in {name}: {first_few(lacking)}. To give a collection of photos"
            f" those, search it once with --collection and --space {name}."
        )
    return filled[names.index(name)]
