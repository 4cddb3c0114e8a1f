"""What a search looks for: words, pictures and things to avoid as one direction, and what counts as a match."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wikisight.database.connection import Database
from wikisight.database.queries import Queries
from wikisight.encoders.base import Array, unit
from wikisight.encoders.everyday import Judge
from wikisight.encoders.pictures.reading import Source
from wikisight.errors import WikisightError
from wikisight.progress import Progress
from wikisight.search.photos import no_vector
from wikisight.spaces.decoding import encode_pictures
from wikisight.spaces.kinds import image_encoder
from wikisight.spaces.models import dual_encoder
from wikisight.spaces.space import Space

SQL = Queries(__file__)
MAX_QUERY_LENGTH, MOST_PARTS = 2000, 100
# Any more, and the opposite of what is avoided outranks what is wanted.
_AVOIDED = 0.5
# A list of matches goes on past a few that fail, but not past this many, nor past so much evidence against.
LOOK_AHEAD, _PATIENCE = 20, 4
# Among many pictures some seem to match by chance, so there is no match at all unless one of the first few is clear.
_FIRST_FEW, _CLEAR = 5, 0.5


@dataclass(frozen=True)
class Query:
    """A picture is a file, a file's bytes, or the id of an item."""

    text: str | None
    pictures: Sequence[Source | int]
    avoided: Sequence[str]

    @classmethod
    def of(cls, text: str | None, pictures: Sequence[Source | int], avoided: Sequence[str]) -> Query:
        if len(pictures) + len(avoided) > MOST_PARTS:
            raise WikisightError(f"Search by at most {MOST_PARTS} pictures and things to avoid.")
        return cls(None if text is None else tidy_query(text), pictures, list(map(tidy_query, avoided)))

    def __bool__(self) -> bool:
        return bool(self.text or self.pictures or self.avoided)


@dataclass(frozen=True)
class Aim:
    vector: Array
    wanted: Sequence[Judge]
    unwanted: Sequence[Judge]

    def matching(self, ranked: Array) -> int:
        """How many of these vectors, the best first, are matches.

        One picture's verdict is noisy, so the list ends where the evidence for it is greatest. That keeps the
        order of the scores, and depends on no more than `LOOK_AHEAD` rows beyond the end.
        """
        if not self.wanted:
            return len(ranked)
        if not ((first := self._margins(ranked[:_FIRST_FEW])) > _CLEAR).any():
            return 0
        margins = np.append(first, self._margins(ranked[_FIRST_FEW:]))
        count, best = 0, 0.0
        for place, total in enumerate(np.cumsum(margins.clip(-1, 1)).tolist(), 1):
            if total > best:
                count, best = place, total
            elif total < best - _PATIENCE or place - count >= LOOK_AHEAD:
                break
        return count

    def _margins(self, vectors: Array) -> Array:
        return np.asarray(np.mean([judge(vectors) for judge in self.wanted], axis=0))

    def avoids(self, vectors: Array) -> Array:
        return np.asarray(np.any([np.zeros(len(vectors)), *(judge(vectors) > 0 for judge in self.unwanted)], axis=0))


def aim_at(db: Database, progress: Progress, space: Space, query: Query) -> Aim:
    parts: list[tuple[Array, float]] = []
    wanted, unwanted = list[Judge](), list[Judge]()
    if texts := [*filter(None, [query.text]), *query.avoided]:
        encoder = dual_encoder(space, progress)
        for number, text in enumerate(texts):
            vector, avoid = encoder.encode_texts([text])[0], number > 0 or not query.text
            (unwanted if avoid else wanted).append(encoder.everyday.judge_of_words(vector, text))
            parts.append((vector - encoder.everyday.centre, -_AVOIDED) if avoid else (vector, 1))
    if query.pictures:
        examples = _vectors(db, progress, space, query.pictures)
        if space.reads_text:
            wanted.append(dual_encoder(space, progress).everyday.judge_of_pictures(examples))
        else:
            wanted.append(_judge_by_rarity(space, examples, _sample(db, space)))
        parts.append((unit(examples.mean(axis=0)) if space.metric == "cosine" else examples.mean(axis=0), 1))
    if len(parts) == 1 and wanted:
        return Aim(parts[0][0], wanted, unwanted)
    # Pictures differ far more in their cosines with a picture than with a text, which would drown the words.
    sample = _sample(db, space)
    direction = sum(weight * vector / (float((sample @ vector).std()) + 1e-3) for vector, weight in parts)
    return Aim(unit(np.asarray(direction)), wanted, unwanted)


def tidy_query(text: str) -> str:
    text = " ".join(text.encode(errors="replace").decode().replace("\0", " ").split())
    if not text or len(text) > MAX_QUERY_LENGTH:
        raise WikisightError(f"Give a query of 1 to {MAX_QUERY_LENGTH:,} characters.")
    return text


def _vectors(db: Database, progress: Progress, space: Space, pictures: Sequence[Source | int]) -> Array:
    given = [each for each in pictures if not isinstance(each, int)]
    vectors = encode_pictures(image_encoder(db, progress, space), given, progress) if given else []
    with db.transaction() as tx:
        for item in (each for each in pictures if isinstance(each, int)):
            if (stored := tx.value(space.format(SQL.vector_of_item), item=item)) is None:
                raise no_vector(item, space)
            vectors.append(stored.to_numpy())
    return np.array(vectors, np.float32)


def _sample(db: Database, space: Space) -> Array:
    with db.transaction() as tx:
        sample = tx.matrix(space.format(SQL.sample))[1]
    return sample if len(sample) else np.zeros((1, space.dimension), np.float32)


def _judge_by_rarity(space: Space, examples: Array, sample: Array) -> Judge:
    """A space that knows no words has no scale but the library's own.

    A match is much nearer than arbitrary pictures are: by two standard deviations, or by half of their distance.
    """

    def distances(vectors: Array) -> Array:
        if space.metric == "cosine":
            return np.asarray(1 - (unit(vectors) @ unit(examples).T).max(axis=1))
        return np.asarray(np.min([np.abs(vectors - example).sum(axis=1) for example in examples], axis=0))

    usual = distances(sample)
    most = max(usual.mean() - 2 * usual.std(), usual.mean() / 2) + 1e-3
    return lambda vectors: np.where(distances(vectors) <= most, 1, -1)
