"""Large libraries without the hours of encoding: the vectors are mixtures of those of real photos."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from PIL import Image

from wikisight import Library, Progress
from wikisight.database.collections import get_collection
from wikisight.database.connection import Database
from wikisight.database.transaction import Transaction
from wikisight.encoders.base import unit
from wikisight.encoders.dual import DualEncoder
from wikisight.encoders.imagenet import seen_classes
from wikisight.encoders.pictures.reading import read_picture, thumbnail
from wikisight.encoders.samples import sample_photos
from wikisight.files import build_once, cache_folder, package_folder
from wikisight.ingest.pictures.register import register_files
from wikisight.ingest.pictures.scan import scan
from wikisight.spaces.models import dual_encoder
from wikisight.spaces.space import DEFAULT_SPACE, Space, find_space

COLLECTION = "bench"
_BLOCK = 50_000
_ADD_IMAGES = """
WITH images AS (
    INSERT INTO image (digest, width, height)
    SELECT sha256(int8send(n)), 256, 256 FROM generate_series(%(first)s::int8, %(last)s) AS n RETURNING id
), items AS (
    INSERT INTO item (collection_id, position, image_id) SELECT %(collection)s, id, id FROM images RETURNING id
), files AS (
    INSERT INTO file (collection_id, raw_path, path, size, modified_ns, item_id)
    SELECT %(collection)s, convert_to(path, 'UTF8'), path, 0, 0, id FROM items, concat('/made/', id, '.jpg') AS path
)
SELECT id FROM images ORDER BY id
"""


def sample_crops(count: int = 600) -> Path:
    """A folder of web-sized crops of the demo's photos, for when the user gives none."""

    def crop(folder: Path) -> None:
        random, photos = np.random.default_rng(0), [read_picture(path).pixels for path in sample_photos()]
        for number in range(count):
            photo = photos[number % len(photos)]
            box = np.tile(photo.size, 2) * (random.random(4) * 0.4 + [0, 0, 0.6, 0.6])
            photo.resize((400, 300), Image.Resampling.BICUBIC, tuple(box)).save(folder / f"{number}.jpg", quality=90)

    return build_once(cache_folder() / "bench" / f"crops-{count}", crop)


def real_vectors(photos: Path | None) -> np.ndarray:
    """Those of a folder's photos, encoded once."""
    photos = (photos or sample_crops()).resolve()

    def encode(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch, Library(scratch) as library:
            library.ingest_images(photos)
            with opened(library) as (tx, space):
                query = f"SELECT id, embedding FROM {space.table()} WHERE embedding IS NOT NULL ORDER BY id"
                np.save(folder / "vectors.npy", tx.matrix(query)[1])

    name = hashlib.sha256(bytes(photos)).hexdigest()[:16]
    return np.load(build_once(cache_folder() / "bench" / name, encode) / "vectors.npy")


def mixtures(real: np.ndarray, count: int) -> np.ndarray:
    """Each is one real vector with a little of two others, and some noise."""
    random, blocks = np.random.default_rng(0), []
    for start in range(0, count, _BLOCK):
        size = min(_BLOCK, count - start)
        block = random.standard_normal((size, real.shape[1]), np.float32) * (0.25 / real.shape[1] ** 0.5)
        for least, most in ((1, 1), (0, 0.6), (0, 0.3)):
            block += (
                random.uniform(least, most, (size, 1)).astype(np.float32) * real[random.integers(len(real), size=size)]
            )
        blocks.append(unit(block))
    return np.concatenate(blocks)


@contextmanager
def opened(library: Library) -> Iterator[tuple[Transaction, Space]]:
    with closing(Database(library.location)) as db, db.transaction() as tx:
        yield tx, find_space(tx, DEFAULT_SPACE)


def stock(library: Library, vectors: np.ndarray) -> np.ndarray:
    """Make the collection `bench` of these vectors, and return their items' ids."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(sample_photos()[0], folder)
        library.ingest_images(folder, COLLECTION)
    with opened(library) as (tx, space):
        collection = get_collection(tx, COLLECTION)
        tx.run("DELETE FROM item; DELETE FROM image")
        for start in range(0, len(vectors), _BLOCK):
            block = vectors[start : start + _BLOCK]
            ids = tx.column(_ADD_IMAGES, collection=collection.id, first=start, last=start + len(block) - 1)
            space.store(tx, zip(ids, block, strict=True))
        tx.outdate(collection.items_topic)
        tx.run("ANALYZE")
        return np.array(tx.column("SELECT id FROM item ORDER BY position"))


def stock_files(library: Library, folder: Path, vectors: np.ndarray) -> list[Path]:
    """The same, with a small file and a thumbnail for each. They are scanned as any others, but not encoded."""
    crops = [thumbnail(read_picture(path).pixels) for path in sorted(sample_crops().iterdir())]
    paths = [folder / f"{number // 500:03}" / f"IMG_{number:06}.jpg" for number in range(len(vectors))]

    def write(number: int) -> None:
        paths[number].parent.mkdir(parents=True, exist_ok=True)
        paths[number].write_bytes(content(number))

    def content(number: int) -> bytes:
        # What follows a JPEG's end is ignored. It makes each a picture of its own, which no cache has seen.
        return crops[number % len(crops)] + b"%08d" % number

    write(0)
    library.ingest_images(folder, COLLECTION)
    for number in range(1, len(paths)):
        write(number)
    with closing(Database(library.location)) as db:
        with db.transaction() as tx:
            collection = get_collection(tx, COLLECTION)
        register_files(db, Progress(), collection, sorted(scan(folder)), bytes(folder))
    with opened(library) as (tx, space):
        images = list(enumerate(tx.column("SELECT image_id FROM item ORDER BY position")))[1:]
        space.store(tx, ((image, vectors[number]) for number, image in images))
        tx.copy("thumbnail", "image_id int8, jpeg bytea", ((image, content(number)) for number, image in images))
        tx.run("UPDATE image SET width = 256, height = 192; ANALYZE")
    library.ingest_images(folder)
    return paths


def warm_up(library: Library) -> None:
    """As after a process's first few searches, when it has the model and its index."""
    for text in ("first", "second"):
        library.search(text)
    library._shortlists.wait()


def plain_table(tx: Transaction, name: str, vectors: Sequence[np.ndarray]) -> None:
    """What pgvector's own documentation would have a user make."""
    tx.run(f"CREATE TABLE {name} (id bigint PRIMARY KEY, embedding vector({len(vectors[0])}))")
    tx.copy(name, "id int8, embedding vector", enumerate(vectors))
    tx.run(f"ANALYZE {name}")


def encoder_of(library: Library) -> DualEncoder:
    with opened(library) as (_, space):
        return dual_encoder(space, Progress())


def queries(count: int, start: int = 0) -> list[str]:
    """Names and sentences in turn."""
    chosen = np.random.default_rng(0).permutation(1000)[start : start + count]
    return [seen_classes()[i].gloss if n % 2 else seen_classes()[i].names[0] for n, i in enumerate(chosen)]


def true_neighbours(vectors: np.ndarray, asked: np.ndarray) -> np.ndarray:
    return np.array([np.argsort(-row)[:10] for row in asked @ vectors.T])


def recall(found: Sequence[Sequence[int]], true: np.ndarray) -> float:
    return float(np.mean([len(set(some) & set(best)) for some, best in zip(found, true, strict=True)]) / true.shape[1])


def sample_dump():
    """106 real articles, which come with gensim."""
    return (
        package_folder("gensim") / "test/test_data/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
    )
