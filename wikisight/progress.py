"""How long jobs tell their caller what they are doing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

Advance = Callable[[int], None]
MOST_NAMED = 20


class Progress:
    """Says nothing. The command line and the page each have a subclass."""

    @contextmanager
    def task(self, name: str, total: int | None = None) -> Iterator[Advance]:
        """A stretch of work. Call what it yields, from any thread, with each number of steps done."""
        yield lambda steps: None

    def note(self, message: str) -> None:
        """One line of plain text that the user should know."""


def first_few(names: Sequence[str]) -> str:
    """For a note. Semicolons part them, as a title may hold commas."""
    rest = [f"and {len(names) - MOST_NAMED:,} more"] if len(names) > MOST_NAMED else []
    return "; ".join([*names[:MOST_NAMED], *rest])
