"""`ingest images` beside a plain transformers loop, both from process start, and the stored vectors against float32.

python -m benchmarks.ingest PHOTOS [--every N] [--large] [--rounds N]
"""

import argparse
import shutil
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops

from benchmarks.harness import Measured, compare, dtypes, run, wikisight
from wikisight import Library, Progress
from wikisight.encoders.base import unit
from wikisight.encoders.gpu import has_gpu
from wikisight.spaces.models import define_dual


def enlarge(photo: Path, out: Path) -> None:
    """With a sensor's noise, without which the file would be far smaller than a camera's, and quicker to decode."""
    large = Image.open(photo).convert("RGB").resize((4000, 3000), Image.Resampling.BILINEAR)
    ImageChops.add(large, _noise(), offset=-128).save(out, quality=92)


@cache
def _noise() -> Image.Image:
    return Image.effect_noise((4000, 3000), 4).convert("RGB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--every", type=int, default=1, help="use only every Nth photo")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--large", action="store_true", help="make 12-megapixel JPEGs of them first")
    arguments = parser.parse_args()
    define_dual("siglip", Progress())
    with tempfile.TemporaryDirectory() as scratch:
        folder, library, photos = Path(scratch).resolve(), Path(scratch) / "library", Path(scratch).resolve() / "photos"
        chosen = sorted(path for path in arguments.photos.rglob("*") if path.is_file())[:: arguments.every]
        photos.mkdir()
        for number, path in enumerate(chosen):
            if arguments.large:
                enlarge(path, photos / f"{number:06}.jpg")
            else:
                shutil.copy(path, photos / f"{number:06}{path.suffix}")

        def ours() -> Measured:
            shutil.rmtree(library, ignore_errors=True)
            return run(wikisight(library, "ingest", "images", photos), memory=True)

        def loop(dtype: str) -> Measured:
            script = Path(__file__).with_name("transformers_loop.py")
            return run([sys.executable, script, photos, dtype, folder / dtype], memory=True)

        *slower, fastest = ["float32", "float16"] if has_gpu() else dtypes()
        contenders = {
            "wikisight ingest images": ours,
            f"transformers, {fastest}, batches of 32": partial(loop, fastest),
        }
        for name, seconds in compare(f"Ingest of {len(chosen):,} photos", contenders, arguments.rounds).items():
            print(f"  {name:<46}{len(chosen) / seconds:10.2f} images/s")
        for dtype in slower:
            print(f"  {f'transformers, {dtype}, once':<46}{loop(dtype).seconds:10.3f} s")
        print_fidelity(library, folder / "float32.npz")


def print_fidelity(location: Path, reference: Path) -> None:
    query = (
        "SELECT path, embedding::real[] FROM items JOIN paths USING (item_id, path) JOIN space_1_image ON id = image_id"
    )
    with Library(location) as library, np.load(reference) as loop:
        exact = dict(zip(loop["paths"], unit(loop["vectors"]), strict=True))
        cosines = np.array([unit(np.array(vector)) @ exact[path] for path, vector in library.sql(query).rows])
    print(
        f"  cosine to float32: mean {cosines.mean():.4f}, worst {cosines.min():.4f},"
        f" {(cosines >= 0.98).mean():.1%} at 0.98 or more"
    )


if __name__ == "__main__":
    main()
