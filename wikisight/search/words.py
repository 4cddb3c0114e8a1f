"""The text match: the items whose captions, fields, file names or folders hold a query's words."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from wikisight.database.arrays import unpack_one
from wikisight.database.claims import glance
from wikisight.database.collections import Collection
from wikisight.database.connection import Database
from wikisight.database.freshness import ensure
from wikisight.database.queries import Queries
from wikisight.database.topics import Topic
from wikisight.database.transaction import Transaction
from wikisight.encoders.base import Array

SQL = Queries(__file__)
_NAMES = "names in collection "
# Unicode does not take these letters for others with an accent.
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "\u0131": "i"})
# Cameras and programs name files so, whatever is in them.
_SAY_NOTHING = frozenset(
    [
        "img",
        "image",
        "imag",
        "photo",
        "photograph",
        "picture",
        "pic",
        "dsc",
        "dscn",
        "dscf",
        "pxl",
        "dcim",
        "copy",
        "edit",
        "file",
    ]
)
# A folder that holds this share of a collection tells none of its photos apart.
_SHARED = 0.9
# Shorter beginnings are mostly words of their own, as "cat" is of "cathedral".
_LEAST_PREFIX = 4


@dataclass(frozen=True)
class Matches:
    """`evidence` is from 0 to 1. An item holds the `whole` query, or only a part of it."""

    items: Array
    evidence: Array
    whole: Array

    @classmethod
    def none(cls) -> Matches:
        return cls(np.empty(0, np.int64), np.empty(0), np.empty(0, bool))

    def only(self, wanted: Array) -> Matches:
        return Matches(self.items[wanted], self.evidence[wanted], self.whole[wanted])


def match_words(tx: Transaction, text: str, *, beginnings: bool = False) -> Matches:
    """With `beginnings`, only the names whose words start with all of the query's."""
    terms = _terms(text)
    if beginnings and not any(len(term) >= _LEAST_PREFIX for term in terms):
        return Matches.none()
    query = SQL.matches.format(found=SQL.by_beginnings if beginnings else SQL.by_words)
    items, evidence, whole = tx.all(query, text=text, terms=terms)[0]
    return Matches(unpack_one(items, "int8"), unpack_one(evidence, "float4"), unpack_one(whole, "int4") > 0)


def _terms(text: str) -> list[str]:
    """The parts of a code, such as 1999.10 or IMG_4032, stay together and in order."""
    terms: list[str] = []
    for word in map(fold, text.split()):
        terms += [word] if re.search(r"\d", word) else word.split()
    return [term for term in dict.fromkeys(terms) if term.removesuffix("s") not in _SAY_NOTHING]


@lru_cache(4096)
def fold(text: str) -> str:
    """Words and numbers between spaces, without case or accents."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    parted = unicodedata.normalize("NFC", re.sub(r"(?<=[^\W\dA-Z_])(?=[A-Z][a-z])", " ", plain))
    return " ".join(re.findall(r"\d+|[^\W\d_]+", parted.casefold().translate(_LETTERS)))


def ensure_names(db: Database) -> None:
    with glance(db) as tx:
        stale = tx.rows(Collection, SQL.without_names, names=_NAMES, items=Topic.ITEMS.value)
    for collection in stale:
        ensure(db, f"{_NAMES}{collection.id}", [collection.items_topic], partial(_store_names, collection))


def _store_names(collection: Collection, tx: Transaction) -> None:
    files = tx.all(SQL.paths, collection=collection.id)
    shared, names = _shared_folders([path for _, path in files]), defaultdict[int, list[str]](list)
    for item, path in files:
        parts = path.split("/")
        own = next(at for at, part in enumerate(parts) if at == len(parts) - 1 or shared[at : at + 1] != [part])
        names[item] += map(fold, parts[own:])
    rows = ((item, " ".join(dict.fromkeys(parts))[:2000]) for item, parts in names.items())
    tx.stage("new_name", "item_id int8, folded text", rows)
    tx.run(SQL.prepare_to_store)
    if tx.run(SQL.store).rowcount > 1000:
        tx.run(SQL.analyze)


def _shared_folders(paths: Sequence[str]) -> list[str]:
    """The deepest folder that holds nearly all of them, as its parts."""
    counts: Counter[tuple[str, ...]] = Counter()
    for folder, count in Counter(path.rpartition("/")[0] for path in paths).items():
        parts = tuple(folder.split("/"))
        counts.update({parts[:depth]: count for depth in range(1, len(parts) + 1)})
    return max([[], *(list(parts) for parts, count in counts.items() if count >= _SHARED * len(paths))], key=len)
