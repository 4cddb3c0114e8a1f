"""Ranking the encyclopedia's articles for photos: at the right level, and with doubt."""

from dataclasses import dataclass

import numpy as np

from wikisight.database.connection import Database
from wikisight.database.queries import Queries
from wikisight.encoders.base import Array, softmax
from wikisight.progress import Progress
from wikisight.search.biases import ensure_biases
from wikisight.search.photos import Embedded
from wikisight.search.titles import Near, embed_for, in_order, nearest_texts
from wikisight.spaces.models import dual_encoder
from wikisight.spaces.texts import embed_phrases

SQL = Queries(__file__)
# So many more than are asked for are judged by their fame, and so many by their leads too, which must be embedded.
_BY_FAME, _BY_LEAD = 25, 7
_LEAD_SHARE = 0.4
# In the model's logits: for each factor of e by which a title is better known, and for being plainly a thing.
_FAME, _THING = 0.25, 0.5
# How much of a kind's evidence counts for what it is a kind of.
_INHERITED = 0.5
# The photos that vote, among so many; the weight of their votes; and the cosines between which they count.
_VOTERS, _AMONG, _VOTES, _ALIKE, _SAME = 8, 6000, 1.5, 0.7, 0.96
_SURE, _SURE_REACH = 0.6, 1.3
# A picture that is as near to one of these as to its best title shows nothing.
_NOTHING = (
    "a blank image.",
    "a solid black image.",
    "a solid white image.",
    "a plain solid colour.",
    "random noise.",
    "a blurry out of focus photo.",
)
_ROWS = 512


@dataclass(frozen=True)
class Named:
    """`sure` says of each photo whether its first article may be relied on."""

    near: Near
    sure: Array


@dataclass(frozen=True)
class _Facts:
    """Of some articles, by rising id. `bonus` is in logits; `kinds_of` are the names that each is a kind of."""

    ids: Array
    bonus: Array
    leads: list[str]
    names: list[str]
    kinds_of: list[set[str]]

    def rows(self, articles: Array) -> Array:
        return np.searchsorted(self.ids, articles)


def name_things(db: Database, progress: Progress, photos: Embedded, k: int) -> Named:
    embed_for(db, progress, photos)
    ensure_biases(db, photos.space, "article")
    scale = dual_encoder(photos.space, progress).manifest.logit_scale
    with progress.task("Ranking the articles"), db.transaction() as tx:
        near = nearest_texts(tx, photos, "article", max(k, 5) + _BY_FAME)
        if not len(near.photos):
            return Named(near, np.empty(0, bool))
        facts = _facts(tx.all(SQL.facts, ids=np.unique(near.texts).tolist()))
    near = in_order(
        Near(near.photos, near.texts, scale * near.scores + facts.bonus[facts.rows(near.texts)]), max(k, 5) + _BY_LEAD
    )
    by_lead, votes, shows = _look_again(db, progress, photos, near, facts)
    logits = near.scores + _LEAD_SHARE * scale * by_lead
    if photos.collection:
        logits += _VOTES * np.log1p(9 * _votes(near.texts, softmax(logits.copy()), *votes))
    total = np.logaddexp.reduce(logits, axis=1)
    near = in_order(Near(near.photos, near.texts, _with_kinds(logits, facts.rows(near.texts), facts)), k)
    sure = shows & (near.scores[:, 0] - total > np.log(_SURE))
    return Named(Near(near.photos, near.texts, near.scores / scale), sure)


def _facts(rows: list[tuple[int, float, bool, str, str, list[str]]]) -> _Facts:
    def kinds_of(name: str, genus: list[str]) -> set[str]:
        """A "Bengal tiger" is a tiger by its name, and a "Beagle" a dog by its definition."""
        words = name.split()
        runs = {" ".join(genus[start:end]) for start in range(len(genus)) for end in range(start + 1, start + 4)}
        return (runs | {" ".join(words[start:]) for start in range(len(words))}) - {name}

    return _Facts(
        np.array([row[0] for row in rows]),
        np.array([_FAME * fame + _THING * thing for _, fame, thing, *_ in rows]),
        [row[3] for row in rows],
        [row[4] for row in rows],
        [kinds_of(*row[4:]) for row in rows],
    )


def _look_again(
    db: Database, progress: Progress, photos: Embedded, near: Near, facts: _Facts
) -> tuple[Array, tuple[Array, Array], Array]:
    """For each photo: how much nearer each lead is than its title; its voters and their weights; if it shows anything.

    The lead tells the animal from the band or the ship that bears its name.
    """
    articles, everyday = np.unique(near.texts), dual_encoder(photos.space, progress).everyday
    leads = embed_phrases(db, progress, photos.space, [facts.leads[row] for row in facts.rows(articles)])
    nothing = embed_phrases(db, progress, photos.space, _NOTHING)
    by_lead, shows = np.zeros(near.texts.shape, np.float32), np.zeros(len(near.photos), bool)
    electorate = np.arange(0, len(near.photos), 1 + len(near.photos) // _AMONG)
    voters, weights = (np.zeros((len(near.photos), min(_VOTERS, len(electorate))), kind) for kind in (int, float))
    with db.transaction() as tx:
        size = photos.space.dimension
        titles = tx.matrix(photos.space.format(SQL.titles), ids=articles.tolist(), size=size)[1]
        voting, others = photos.vectors(tx, near.photos[electorate])
        for block in photos.blocks(tx):
            _, places, rows = np.intersect1d(near.photos, block.ids, return_indices=True)
            for start in range(0, len(rows), _ROWS):
                at, vectors = places[start : start + _ROWS], block.vectors[rows[start : start + _ROWS]]
                its = np.searchsorted(articles, near.texts[at])
                cosines = np.vecdot(titles[its], vectors[:, None])
                by_lead[at] = np.vecdot(leads[its], vectors[:, None]) - cosines
                best = cosines.max(axis=1)
                shows[at] = (everyday.on_scale(vectors, best[:, None])[:, 0] > _SURE_REACH) & (
                    best > (vectors @ nothing.T).max(axis=1)
                )
                # Another frame of a burst would only repeat a photo's own opinion.
                alike = vectors @ others.T
                alike[alike > _SAME] = 0
                order = np.argsort(-alike, axis=1)[:, :_VOTERS]
                voters[at, : order.shape[1]] = np.searchsorted(near.photos, voting[order])
                weights[at, : order.shape[1]] = np.take_along_axis(alike, order, 1) > _ALIKE
    return by_lead, (voters, weights), shows


def _votes(articles: Array, shares: Array, voters: Array, weights: Array) -> Array:
    by_rank = np.arange(1, voters.shape[1] + 1) ** -1.0
    votes = np.zeros(shares.shape)
    for rows, weight in zip(voters.T, (weights * by_rank / by_rank.sum()).T, strict=True):
        for column in range(articles.shape[1]):
            votes += (articles == articles[rows, column, None]) * (weight * shares[rows, column])[:, None]
    return votes


def _with_kinds(logits: Array, rows: Array, facts: _Facts) -> Array:
    """Where several kinds of tiger share the evidence, "Tiger" gathers it. One that stands out keeps its lead."""
    shares, gathered = softmax(logits.copy()), np.zeros(logits.shape)
    for photo, its in enumerate(rows.tolist()):
        places = {facts.names[row]: place for place, row in reversed(list(enumerate(its)))}
        for place, row in enumerate(its):
            for name in facts.kinds_of[row] & places.keys():
                gathered[photo, places[name]] += shares[photo, place]
    return np.asarray(logits + np.log1p(_INHERITED * gathered / shares))
