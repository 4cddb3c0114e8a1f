"""Copies and bursts, among real photos."""

import shutil

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw, ImageFilter

from wikisight import to_html
from wikisight.encoders.pictures.reading import read_picture, thumbnail
from wikisight.encoders.samples import sample_photos
from wikisight.search.copies import Thumbnail, judge_pairs

pytestmark = pytest.mark.usefixtures("tiny")


def sample(name):
    return read_picture(next(path for path in sample_photos() if name in path.name)).pixels.resize((480, 360))


def with_animal(photo, left):
    ImageDraw.Draw(photo := photo.copy()).ellipse((left, 200, left + 30, 225), fill=(10, 10, 60))
    return photo


def save(photo, path, taken=None):
    exif = Image.Exif()
    if taken:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"2024:03:05 {taken}"
    path.parent.mkdir(exist_ok=True)
    photo.save(path, exif=exif)


@pytest.mark.parametrize(
    ("change", "same"),
    [
        (lambda photo: photo.resize((160, 120)), True),
        (lambda photo: photo.resize((224, 224)), True),
        (lambda photo: photo.crop((30, 10, 470, 340)), True),
        (lambda photo: photo.crop((0, 0, 432, 360)), True),
        (lambda photo: with_animal(photo, 200), False),
        (lambda photo: photo.rotate(2).crop((20, 20, 460, 340)), False),
        (lambda photo: photo.convert("L").convert("RGB"), False),
        (lambda photo: photo.crop((120, 90, 360, 270)), False),
    ],
)
def test_a_copy_is_the_same_exposure(change, same):
    photo = sample("coffee")
    one, other = Thumbnail(thumbnail(photo)), Thumbnail(thumbnail(change(photo)))
    assert judge_pairs(({1: one, 2: other}, [(1, 2), (2, 1)])) == [same, same]


def test_copies_and_bursts_are_grouped_apart_with_the_one_to_keep(library, tmp_path):
    folder, coffee, scene = tmp_path / "photos", sample("coffee"), sample("astronaut")
    save(coffee, folder / "large.jpg")
    save(coffee.resize((240, 180)), folder / "small.png")
    shutil.copy(folder / "large.jpg", folder / "large (1).jpg")
    (folder / "l.jpg").symlink_to(folder / "large.jpg")
    save(with_animal(scene, 100).filter(ImageFilter.GaussianBlur(2)), folder / "frame 1.jpg", "10:00:00")
    save(with_animal(scene, 200), folder / "frame 2.jpg", "10:00:01")
    save(with_animal(scene, 200), folder / "hours later.jpg", "14:00:00")
    save(Image.fromarray(np.full((90, 120, 3), (0, 0, 200), np.uint8)), folder / "other.jpg", "10:00:02")
    library.ingest_images(folder)
    before = sorted(folder.iterdir())
    report = library.report_duplicates("photos")
    assert [(row.group, row.kind, row.path.name, row.keep) for row in report] == [
        (1, "copy", "large.jpg", True),
        (1, "copy", "large (1).jpg", False),
        (1, "copy", "small.png", False),
        (2, "burst", "frame 2.jpg", True),
        (2, "burst", "frame 1.jpg", False),
    ]
    assert "Spare copies: 2" in to_html(report.page())
    assert sorted(folder.iterdir()) == before
    assert len(library.search("red", fold=True)) == len(library.search(collection="photos", fold=True)) == 4
    assert len(library.search("red", fold=True, k=3)) == 3

    (folder / "large.jpg").unlink()
    assert library.report_duplicates("photos")[0].path.name == "large (1).jpg"
