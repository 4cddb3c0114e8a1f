"""Keeps what a command is using from being taken away under it.

A command is many transactions, and between them it holds ids. So for as long as it runs it shares a lock on the
library, and on each class set that it names. Whoever removes or replaces such a thing needs it alone.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from wikisight.database.connection import Database
from wikisight.database.statistics import settle_writes
from wikisight.database.transaction import Transaction
from wikisight.errors import WikisightError
from wikisight.progress import Progress

LIBRARY = "the library"
PATIENCE_SECONDS = 10
_KEY = "hashtextextended('wikisight using ' || %(name)s, 0)"


class Claims:
    """Those of one command. They are locks of a transaction that writes nothing, and so die with the process."""

    def __init__(self, db: Database, tx: Transaction) -> None:
        self.db, self._tx = db, tx
        tx.run("SAVEPOINT unclaimed")
        self.share(LIBRARY)

    @property
    def reader(self) -> Transaction:
        return self._tx

    def share(self, name: str) -> None:
        self._tx.run(f"SELECT pg_advisory_xact_lock_shared({_KEY})", name=_storable(name))

    def in_turn(self, name: str) -> None:
        """Wait for the commands that have asked for this before."""
        self._tx.lock(name)

    def renew(self) -> None:
        """Between steps that hand no ids on. It gives up every claim but that on the library."""
        self._tx.run("ROLLBACK TO unclaimed")
        self.share(LIBRARY)

    @contextmanager
    def alone(self, name: str) -> Iterator[None]:
        """Ids from before this are void. It only tries for the lock, as to queue would hold up every later command."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        self._tx.run("ROLLBACK TO unclaimed")
        while is_claimed(self._tx, name):
            if time.monotonic() > deadline:
                raise WikisightError(
                    f"Another command, or the page, is using {name}, so nothing was changed. Let it finish, or stop"
                    " it, and run this again."
                )
            time.sleep(0.01)
        self.share(LIBRARY)
        yield
        self.renew()


_current: ContextVar[Claims | None] = ContextVar("claims", default=None)


@contextmanager
def command(db: Database, progress: Progress) -> Iterator[Claims]:
    """One that runs inside another is a part of it."""
    if (outer := _current.get()) and outer.db is db:
        yield outer
        return
    writes = db.writes
    with db.watch.telling(progress), db.transaction(frequent=True) as tx:
        token = _current.set(claims := Claims(db, tx))
        try:
            yield claims
        finally:
            _current.reset(token)
        if db.writes != writes:
            settle_writes(tx)


@contextmanager
def glance(db: Database) -> Iterator[Transaction]:
    """For the reads of a search, which take less time than to begin and end a transaction for each.

    They use the one that holds the command's claims. Each statement still sees all that has been committed before it.
    """
    if (claims := _current.get()) and claims.db is db:
        yield claims.reader
    else:
        with db.transaction(frequent=True) as tx:
            yield tx


def claim(name: str) -> None:
    """For the rest of the command that is running."""
    if claims := _current.get():
        claims.share(name)


def is_claimed(tx: Transaction, name: str) -> bool:
    """If it is not, nobody can claim it until this transaction ends."""
    return not tx.value(f"SELECT pg_try_advisory_xact_lock({_KEY})", name=_storable(name))


def filling(collection: str) -> str:
    return f"the ingest into {collection!r}"


def class_set(name: str) -> str:
    return f"the class set {name!r}"


def _storable(name: str) -> str:
    return name.encode(errors="replace").decode()
