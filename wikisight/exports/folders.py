"""Photos sorted into a folder for each class. Nothing that is there already is replaced or removed."""

import filecmp
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from pathvalidate import sanitize_filename

from wikisight.database.collections import all_collections, shown
from wikisight.database.connection import Database
from wikisight.errors import WikisightError
from wikisight.exports.outcome import Export, ExportStep, failed
from wikisight.exports.photos import Listings, Verdict, photos_of, verdicts_of
from wikisight.files import clear_drafts, drafted
from wikisight.ingest.metadata.names import is_raw, stem_and_suffix
from wikisight.ingest.pictures.scan import SORTED_MARKER
from wikisight.naming.class_sets import categories_of
from wikisight.naming.classification import Classification
from wikisight.progress import Progress, first_few

DOUBTFUL, NONE = "_doubtful", "_none"
_LONGEST_NAME = 120
_NUMBER = re.compile(r" \(\d+\)")


def export_folders(
    db: Database, progress: Progress, items: Sequence[int], made: Classification, root: Path, link: bool, dry_run: bool
) -> Export:
    root = root.expanduser().resolve()
    with db.transaction() as tx:
        photos, verdicts = photos_of(tx, items), verdicts_of(tx, made)
        names = folder_names(category.name for category in categories_of(tx, made.classes))
        scanned = [Path(os.fsdecode(each.source)) for each in all_collections(tx)]
    _prepare(root, scanned, dry_run)
    run = _Run(link, dry_run, [root / name for name in names.values()])
    with progress.task("Looking at photos" if dry_run else "Sorting photos", len(photos)) as advance:
        for photo in photos:
            if files := list(photo.files(run.steps)):
                run.place(files, root / _folder_for(verdicts.get(photo.item_id), names))
            advance(1)
    if run.outdated:
        progress.note(
            f"{len(run.outdated):,} photos also lie where an earlier export put them. Nothing is deleted, so remove"
            f" these yourself: {first_few([shown(path.relative_to(root)) for path in run.outdated])}"
        )
    return Export(run.steps, dry_run)


def folder_names(classes: Iterable[str]) -> dict[str | None, str]:
    """Each class gets its own, which any system can hold and none hides, even on a disk that ignores letter case."""
    names: dict[str | None, str] = {None: NONE}
    taken = {DOUBTFUL, NONE}
    for name in classes:
        safe = sanitize_filename(name.lstrip(". ") or "_", "_", "universal", _LONGEST_NAME, fs_encoding="utf-8")
        names[name] = next(each for each in _numbered(safe.strip(". ") or "_") if each.casefold() not in taken)
        taken.add(names[name].casefold())
    return names


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name} ({number})" for number in count(2))


def _folder_for(verdict: Verdict | None, names: dict[str | None, str]) -> Path:
    if verdict is None:
        return Path(DOUBTFUL)
    return Path("" if verdict.sure else DOUBTFUL, names[verdict.name])


def _prepare(root: Path, scanned: Sequence[Path], dry_run: bool) -> None:
    if root.exists() and not root.is_dir():
        raise WikisightError(f"{shown(root)} is a file. Give a folder to sort the photos into.")
    if not root.parent.is_dir():
        raise WikisightError(
            f"There is no folder {shown(root.parent)}. Make it, or check that its drive is plugged in."
        )
    inside = next((folder for folder in scanned if root.is_relative_to(folder)), None)
    marker = root / SORTED_MARKER
    # The marker hides a folder from scans, so it must hold none of the user's own photos.
    if inside and (root in scanned or (not marker.exists() and root.exists() and any(root.iterdir()))):
        raise WikisightError(
            f"{shown(root)} is a part of the photos in {shown(inside)}, and is not empty. Give a new folder."
        )
    if not dry_run:
        root.mkdir(exist_ok=True)
        if inside:
            marker.touch()


@dataclass
class _Run:
    link: bool
    dry_run: bool
    class_folders: list[Path]
    steps: list[ExportStep] = field(default_factory=list)
    outdated: list[Path] = field(default_factory=list)
    listings: Listings = field(default_factory=Listings)
    stems: dict[Path, set[str]] = field(default_factory=dict)
    earlier: dict[str, list[tuple[Path, str]]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        doubtful = [folder.parent / DOUBTFUL / folder.name for folder in self.class_folders]
        for folder in filter(Path.is_dir, {*self.class_folders, *doubtful}):
            for name in sorted(path.name for path in folder.iterdir()):
                self.earlier[_NUMBER.sub("", name)].append((folder, name))

    def place(self, files: Sequence[Path], folder: Path) -> None:
        """One of a photo's copies, with its RAW and its sidecars. They keep one name between them."""
        first = files[0]
        try:
            group = self._group(files)
            stem = self._stem_in(folder, first)
            others = self.earlier.get(_NUMBER.sub("", first.name), ())
            self.outdated += [its / name for its, name in others if its != folder and _same(first, its / name)]
        except OSError as error:
            self.steps.append(failed(first, folder, error))
            return
        for source, ending in group.items():
            self.steps.append(self._bring(source, folder / (stem + ending)))

    def _group(self, files: Sequence[Path]) -> dict[Path, str]:
        """Each with what follows the stem in its name."""
        kinds = {stem_and_suffix(file.name)[1]: file for file in reversed(files)}
        raws = [file for file in kinds.values() if is_raw(file.name) and file.suffix.lower() != files[0].suffix.lower()]
        group = {file: file.suffix for file in (files[0], *raws)}
        for file in (*raws, files[0]):
            for name in self.listings.of(file.parent).sidecars(file.name):
                ending = name[len(file.stem) :]
                if not name.lower().startswith(f"{file.stem.lower()}.") or ending in group.values():
                    ending = file.suffix + Path(name).suffix
                group.setdefault(file.with_name(name), ending)
        return group

    def _stem_in(self, folder: Path, file: Path) -> str:
        """Under another photo's stem it would pass for that one's RAW, or take its sidecar."""
        if folder not in self.stems:
            names = [path.name for path in folder.iterdir()] if folder.exists() else []
            self.stems[folder] = {stem for name in names for stem in _stems(name)}
            if names and not self.dry_run:
                clear_drafts(folder)
        taken = self.stems[folder]
        stem = next(
            each
            for each in _numbered(file.stem)
            if _stems(each + ".")[0] not in taken or _same(file, folder / (each + file.suffix))
        )
        taken.update(_stems(stem + file.suffix))
        return stem

    def _bring(self, source: Path, target: Path) -> ExportStep:
        def still_free() -> None:
            if os.path.lexists(target):
                raise FileExistsError("another file has that name")

        try:
            if _same(source, target):
                return ExportStep("unchanged", source, target)
            still_free()
            if not self.dry_run:
                target.parent.mkdir(parents=True, exist_ok=True)
                if self.link:
                    target.symlink_to(source)
                else:
                    with source.open("rb") as content, drafted(target, still_free, source, same_time=True) as stream:
                        shutil.copyfileobj(content, stream, 1 << 20)
        except OSError as error:
            return failed(source, target, error)
        return ExportStep("link" if self.link else "copy", source, target)


def _stems(name: str) -> list[str]:
    """Of photo.jpg.xmp: photo.jpg, and photo."""
    stem, suffix = stem_and_suffix(name)
    return [stem, *(_stems(stem) if suffix and "." in stem else ())]


def _same(source: Path, target: Path) -> bool:
    return target.is_file() and (target.samefile(source) or filecmp.cmp(source, target, shallow=False))
