"""Which items a question is about. Every verb that takes a filter takes these, and they mean the same in each."""

import math
import os
import re
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
from psycopg import sql

from wikisight.database.arrays import unpack_one
from wikisight.database.claims import glance
from wikisight.database.collections import Collection, shown
from wikisight.database.connection import Database
from wikisight.database.queries import Queries
from wikisight.database.transaction import Transaction
from wikisight.encoders.base import Array
from wikisight.errors import WikisightError

SQL = Queries(__file__)
_REMEMBERED = 8


class Filters(TypedDict, total=False):
    """All that are given must hold. A photo with no date or place passes no filter on that."""

    label: str | Sequence[str] | None
    without_label: str | Sequence[str] | None
    unlabelled: bool
    class_: str | None
    """Its answer from the verb's `classes`, which may be `(none)`."""
    after: date | str | None
    """Taken then or later, by the camera's clock. A text is as in 2024, 2024-03, 2024-03-01 or 2024-03-01 18:30."""
    before: date | str | None
    hours: tuple[int, int] | str | None
    """From the first hour of the day up to the second, as in 20-6."""
    near: tuple[float, float, float] | str | None
    """Latitude, longitude and kilometres."""
    folder: str | os.PathLike[str] | None
    """A path, or the names of one or more nested folders at any depth."""
    field: Mapping[str, str] | str | Sequence[str] | None
    """Fields with their whole values, whatever their case. A text is NAME=VALUE."""


@dataclass(frozen=True, eq=False)
class Selection:
    """Items by rising id, and the image of each, or 0."""

    items: Array
    images: Array

    def holds(self, items: Array) -> Array:
        if not len(self.items):
            return np.zeros(len(items), bool)
        return np.asarray(self.items[np.searchsorted(self.items[:-1], items)] == items)

    def keys(self, owner: str) -> Array:
        """The ids of their vectors, in a space whose vectors belong to this kind of thing."""
        return self.images if owner == "image" else self.items

    def only(self, wanted: Array) -> Selection:
        return Selection(self.items[wanted], self.images[wanted])


class Selections:
    """The last few, for as long as nothing is written: many queries are asked under one filter."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._kept: OrderedDict[object, Selection] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, question: object, make: Callable[[], Selection]) -> Selection:
        with glance(self._db) as tx:
            key = repr(question), tx.value("SELECT pg_current_snapshot()::text")
        if (found := self._kept.get(key)) is None:
            found = make()
            with self._lock:
                self._kept[key] = found
                if len(self._kept) > _REMEMBERED:
                    self._kept.popitem(last=False)
        return found


def given(filters: Filters) -> dict[str, Any]:
    """Those that ask for something."""
    if unknown := filters.keys() - Filters.__optional_keys__:
        raise TypeError(f"There is no filter or option named {min(unknown)!r}.")
    return {name: value for name, value in filters.items() if value or value == ""}


def select(tx: Transaction, collection: Collection | None, filters: Filters) -> Selection:
    """The items that pass all the filters but `class_`, which needs a classification."""
    conditions, parameters = [sql.SQL("true").format()], {"collection": collection and collection.id}
    for number, (condition, values) in enumerate(_conditions(tx, collection, given(filters))):
        conditions.append(condition.format(**{name: sql.Placeholder(f"{name}_{number}") for name in values}))
        parameters |= {f"{name}_{number}": value for name, value in values.items()}
    items, images = tx.all(SQL.select.format(wanted=sql.SQL(" AND ").join(conditions)), **parameters)[0]
    found = Selection(unpack_one(items, "int8"), unpack_one(images, "int8"))
    return found.only(np.argsort(found.items))


def _conditions(
    tx: Transaction, collection: Collection | None, asked: dict[str, Any]
) -> Iterator[tuple[sql.SQL, dict[str, Any]]]:
    def known(check: sql.SQL, what: str, text: str) -> str:
        """A slip in a name would pass for an empty result, or for a full one."""
        text = shown(text).replace("\0", "")
        if not tx.value(check, collection=collection and collection.id, text=text):
            raise WikisightError(f"No picture {what} {text!r}. Check its spelling, or leave it out.")
        return text

    for name, condition in (("label", SQL.labelled), ("without_label", SQL.not_labelled)):
        for label in several(asked.get(name, ())):
            yield condition, {"label": known(SQL.label_exists, "has the label", label)}
    if "unlabelled" in asked:
        yield SQL.unlabelled, {}
    moments = {name: _moment(name, asked[name]) for name in ("after", "before") if name in asked}
    yield from ((getattr(SQL, name), {"moment": moment}) for name, moment in moments.items())
    if "hours" in asked:
        yield SQL.hours, _hours(asked["hours"])
    if "near" in asked:
        yield SQL.near, _circle(asked["near"])
    if "folder" in asked:
        yield SQL.in_folder, {"folder": known(SQL.folder_exists, "is in the folder", _folder(asked["folder"]))}
    for name, value in _fields(asked.get("field", ())):
        yield SQL.field, {"name": known(SQL.field_exists, "has the field", name), "value": value}


def several(texts: str | Sequence[str]) -> Sequence[str]:
    return [texts] if isinstance(texts, str) else texts


def _moment(name: str, when: date | str) -> datetime:
    text = str(when).strip()
    if parts := re.fullmatch(r"(\d{4})(?:[-/.:](\d\d?)(?:[-/.:](\d\d?))?)?", text):
        text = "{}-{:0>2}-{:0>2}".format(*parts.groups("1"))
    try:
        return datetime.fromisoformat(text).replace(tzinfo=None)
    except ValueError:
        raise WikisightError(
            f"Cannot read {text!r} as the date for --{name}. Write the year first, as in 2024-03-01 or 2024-03."
        ) from None


def _hours(hours: tuple[int, int] | str) -> dict[str, int]:
    text = hours if isinstance(hours, str) else "-".join(map(str, hours))
    found = re.fullmatch(r"\s*([01]?\d|2[0-4])\s*[-\u2013]\s*([01]?\d|2[0-4])\s*", text)
    if not found or int(found[1]) == int(found[2]):
        raise WikisightError(f"Write --hours as two different hours from 0 to 24, such as 20-6, not {text!r}.")
    start, end = map(int, found.groups())
    return {"start": start, "length": (end - start) % 24 or 24}


def _circle(near: tuple[float, float, float] | str) -> dict[str, float]:
    try:
        latitude, longitude, km = map(float, near.split(",") if isinstance(near, str) else near)
    except ValueError:
        latitude = longitude = km = math.nan
    if not (abs(latitude) <= 90 and abs(longitude) <= 180 and 0 <= km < math.inf):
        raise WikisightError(
            "Write --near as LAT,LON,KM, such as 62.47,6.15,10: degrees north up to ±90, degrees east up to ±180,"
            " and kilometres."
        )
    return {"latitude": latitude, "longitude": longitude, "km": km}


def _folder(folder: str | os.PathLike[str]) -> str:
    """A whole path starts with a slash. Plain names are looked for at any depth, wherever the command was given."""
    text = os.fspath(folder)
    if re.match(r"[/~]|\.\.?(/|$)", text):
        text = str(Path(os.path.expanduser(text)).resolve())  # noqa: PTH111 (an unknown user is no error)
    return text.rstrip("/") + "/"


def _fields(fields: Mapping[str, str] | str | Sequence[str]) -> Iterator[tuple[str, str]]:
    pairs = fields.items() if isinstance(fields, Mapping) else (text.split("=", 1) for text in several(fields))
    for name, *value in pairs:
        if not value:
            raise WikisightError(f"Write --field as NAME=VALUE, such as --field {name}=north.")
        yield name.strip(), shown(str(value[0])).replace("\0", "").strip()
