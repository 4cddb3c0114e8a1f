"""What reading metadata costs beside a release that read none, and RAW files beside JPEGs. All from process start.

python -m benchmarks.metadata PHOTOS [--only ingest|rescan|raw] [--files N] [--rounds N]
"""

import argparse
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from PIL import Image

from benchmarks.harness import Measured, compare, run, wikisight
from benchmarks.ingest import enlarge
from benchmarks.release import checkouts, of
from benchmarks.rescan import PRETEND
from tests.made_photos import dng, tag, xmp
from tests.promises.releases import ROOT

# The scan of a rescan's library, without the hours that encoding would take.
UNENCODED = """
import sys, wikisight
with wikisight.Library(sys.argv[1]) as library:
    for name in sys.modules.keys() & {"wikisight.ingest.images", "wikisight.ingest.pictures.folders"}:
        sys.modules[name].finish_ingest = lambda *arguments: None
    library.ingest_images(sys.argv[2])
"""


def ingest(code: Path, library: Path, photos: Path) -> Measured:
    return run(of(code, wikisight(library, "ingest", "images", photos)))


def ingest_anew(code: Path, library: Path, photos: Path) -> Measured:
    shutil.rmtree(library, ignore_errors=True)
    return ingest(code, library, photos)


def sidecar(number: int) -> bytes:
    """As large as Lightroom's, most of which is develop settings."""
    settings = " ".join(f'crs:Setting{each}="+0.{each}"' for each in range(150))
    keywords = [f"keyword {(number * each) % 997}" for each in range(1, 9)]
    return xmp(
        f'xmp:Rating="{number % 6}" {settings}', dc_subject=keywords, dc_description=[f"Photo {number} of a trip"]
    )


def time_ingest(photos: list[Path], codes: dict[str, Path], scratch: Path, rounds: int) -> None:
    (folder := scratch / "tagged").mkdir()
    for number, photo in enumerate(photos):
        shutil.copyfile(photo, folder / f"{number:06}.jpg")
        if number % 2:
            (folder / f"{number:06}.jpg.xmp").write_bytes(sidecar(number))
    keywords = ["flower", "сад", "garden", "summer", "Oslo"]
    tag(
        *folder.glob("*.jpg"),
        XMP_Subject=keywords,
        IPTC_Keywords=keywords[2:],
        XMP_Title="In the garden",
        XMP_Creator="Åse",
    )
    contenders = {name: partial(ingest_anew, code, scratch / "library", folder) for name, code in codes.items()}
    compare(f"Ingest of {len(photos):,} JPEGs with metadata, half of them with sidecars", contenders, rounds)


def time_rescan(count: int, codes: dict[str, Path], scratch: Path, first: Path, rounds: int) -> None:
    (photos := scratch / "many").mkdir()
    shutil.copy(first, photos)
    libraries = {name: scratch / f"rescanned {place}" for place, name in enumerate(codes)}
    for name, code in codes.items():
        ingest(code, libraries[name], photos)
    for number in range(count):
        (folder := photos / f"{number // 500:03}").mkdir(exist_ok=True)
        (folder / f"IMG_{number:06}.ppm").write_bytes(b"P6 1 1 255 " + number.to_bytes(3))
        (folder / f"IMG_{number:06}.xmp").write_bytes(sidecar(number))
    for name, code in codes.items():
        scan = run(of(code, [sys.executable, "-c", UNENCODED, str(libraries[name]), str(photos)]))
        print(f"  The first scan by {name}, with nothing encoded: {scan.seconds:.1f} s")
        run(of(code, wikisight(libraries[name], "sql", "--write", PRETEND.partition(";")[0])))
        run(of(code, wikisight(libraries[name], "sql", "--write", "ANALYZE")))
        ingest(code, libraries[name], photos)
    contenders = {name: partial(ingest, code, libraries[name], photos) for name, code in codes.items()}
    compare(f"Rescan of {count:,} pictures, each with a sidecar", contenders, rounds + 2)


def time_raw(photos: list[Path], scratch: Path, rounds: int) -> None:
    """The sensor's data is not compressed, which makes as large a file as any camera's of 12 megapixels."""
    folders = {name: scratch / name for name in ("12-megapixel JPEGs", "DNGs with a full-size preview")}
    jpegs, raws = folders.values()
    jpegs.mkdir()
    for number, photo in enumerate(photos):
        enlarge(photo, jpeg := jpegs / f"{number:06}.jpg")
        with Image.open(jpeg) as scene:
            dng(raws / f"{number:06}.dng", scene, scene, taken="2024:05:02 10:00:00")
    contenders = {name: partial(ingest_anew, ROOT, scratch / "library", folder) for name, folder in folders.items()}
    sizes = " and ".join(
        f"{sum(f.stat().st_size for f in its.iterdir()) / 1e6 / len(photos):.0f}" for its in (jpegs, raws)
    )
    compare(f"Ingest of {len(photos):,} files of {sizes} MB", contenders, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--only", choices=["ingest", "rescan", "raw"])
    parser.add_argument("--files", type=int, help="how many pictures [default: 400; 20,000 to rescan; 60 RAW]")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    photos = sorted(arguments.photos.rglob("*.jpg"))
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        codes = checkouts(scratch)
        (scratch / "one").mkdir()
        shutil.copy(photos[0], scratch / "one")
        for code in codes.values():  # Converts the model, and compiles the modules.
            ingest_anew(code, scratch / "library", scratch / "one")
        if arguments.only in (None, "ingest"):
            time_ingest(photos[: arguments.files or 400], codes, scratch, arguments.rounds)
        if arguments.only in (None, "rescan"):
            time_rescan(arguments.files or 20_000, codes, scratch, photos[0], arguments.rounds)
        if arguments.only in (None, "raw"):
            time_raw(photos[: arguments.files or 60], scratch, arguments.rounds)


if __name__ == "__main__":
    main()
