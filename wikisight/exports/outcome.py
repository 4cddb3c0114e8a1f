"""The account of an export, which is the same whether it was made or only planned."""

import errno
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from wikisight.database.collections import shown
from wikisight.errors import WikisightError

Action = Literal["create", "update", "copy", "link", "unchanged", "skip"]
_PLANNED = {"create": "Sidecars to create", "update": "Sidecars to update", "copy": "To copy", "link": "To link"}
_DONE = {"create": "Sidecars created", "update": "Sidecars updated", "copy": "Files copied", "link": "Linked"}
_LEFT = {"unchanged": "Up to date", "skip": "Skipped"}


@dataclass(frozen=True, slots=True)
class ExportStep:
    """`path` is a photo, and `target` the file that is written for it. What is skipped has a `reason`."""

    action: Action
    path: Path
    target: Path | None = None
    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    reason: str | None = None

    def __post_init__(self) -> None:
        # A Path that has been used keeps all of its parts, which for a whole collection is most of the memory.
        for name in ("path", "target"):
            object.__setattr__(self, name, (path := getattr(self, name)) and Path(str(path)))


@dataclass(frozen=True)
class Export:
    steps: list[ExportStep]
    dry_run: bool

    @property
    def changes(self) -> list[ExportStep]:
        return [step for step in self.steps if step.action in _DONE]

    @property
    def skipped(self) -> list[ExportStep]:
        return [step for step in self.steps if step.action == "skip"]

    @property
    def summary(self) -> str:
        counts = Counter[str](step.action for step in self.steps)
        nouns = (_PLANNED if self.dry_run else _DONE) | _LEFT
        parts = [f"{noun}: {counts[action]:,}." for action, noun in nouns.items() if counts[action]]
        return " ".join([*(parts or ["There is nothing to export."]), *["Nothing was written."] * self.dry_run])


def failed(path: Path, target: Path, error: OSError) -> ExportStep:
    """One file's trouble stops nothing, but a full disk would be every file's."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        raise WikisightError(
            f"{error.strerror}: {shown(target)} was not written, and no file is half written."
            " Free some space and run this again."
        ) from error
    return ExportStep("skip", path, target, reason=error.strerror or str(error))
