import os
import random

import numpy as np
import pytest
from PIL import ExifTags, Image

from tests import made
from tests.stored import contents, decoders_in_threads, say_by_hand  # noqa: F401
from wikisight import WikisightError
from wikisight.ingest.tables.reading import read_table

TABLE = """image,caption,article,number,framed,warm,cold
red/1.png,"=HYPERLINK(""x"")",Wall,1999.10,1,1,0
red/1.png,"Café,
at dusk",,1999.10,1,1,0
blue/0.png,?,,-007,0,,1
green/0.png,'=quoted,,,,,
"""


@pytest.fixture
def filled(library, tiny, photos):
    (photos / "table.csv").write_text(TABLE, encoding="utf-8")
    library.ingest_wikimage(photos / "table.csv", columns={"field": "framed"})
    return library


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_a_table_is_read_back_unchanged(filled, db, tmp_path, name):
    say_by_hand(db, 0, "warm", False)
    say_by_hand(db, 1, "Caption", True)
    assert filled.export("photos", tmp_path / name) == 4
    filled.ingest_wikimage(tmp_path / name, "copy")
    assert contents(db, "copy") == contents(db)
    assert contents(db)[0][1] == {"warm": False, "cold": False}


def test_csv_opens_as_unicode_and_runs_nothing(filled, tmp_path):
    filled.export("photos", tmp_path / "out.csv")
    text = (tmp_path / "out.csv").read_bytes().decode()
    assert text.startswith("\ufeffimage,caption,article,warm,cold,number,field: framed\r\n")
    assert "\"'=HYPERLINK" in text


@pytest.mark.parametrize("corrected", [False, True])
def test_folder_labels_take_one_column_while_that_loses_nothing(library, tiny, photos, db, tmp_path, corrected):
    made.picture(photos / "red" / os.fsdecode(b"caf\xe9 100%\n.png"), seed=7)
    made.picture(photos / "loose.png", seed=8)
    library.ingest_images(photos, folder_labels=True)
    if corrected:
        say_by_hand(db, 0, "blue", False)
    library.export("photos", tmp_path / "out.csv")
    expected = sorted(made.COLOURS) if corrected else ["labels"]
    assert read_table(tmp_path / "out.csv").columns == ["image", *expected]
    library.ingest_wikimage(tmp_path / "out.csv", "copy")
    assert contents(db, "copy") == contents(db)


def test_time_place_and_further_columns_come_on_request(library, tiny, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: "2020:05:17 08:30:00"}
    exif[ExifTags.IFD.GPSInfo] = {1: "S", 2: (33.0, 30.0, 0.0), 3: "E", 4: (18.0, 15.0, 0.0)}
    path = made.picture(tmp_path / "trip" / "a.jpg", exif=exif)
    library.ingest_images(path.parent)
    library.export("trip", tmp_path / "plain.csv")
    assert read_table(tmp_path / "plain.csv").columns == ["image"]
    library.export("trip", tmp_path / "out.csv", exif=True)
    assert read_table(tmp_path / "out.csv").rows[0].cells == {
        "image": str(path),
        "taken_at": "2020-05-17 08:30:00",
        "latitude": "-33.5",
        "longitude": "18.25",
    }


def test_vectors_line_up_with_the_rows_and_are_read_back(filled, tmp_path):
    filled.export("photos", tmp_path / "out.csv", vectors=tmp_path / "out.npy")
    matrix = np.load(tmp_path / "out.npy")
    assert (matrix[0] == matrix[1]).all() and len(np.unique(matrix, axis=0)) == 3
    filled.ingest_vectors(tmp_path / "out.npy", "photos", space="back", metric="cosine", labels=tmp_path / "out.csv")
    filled.export("photos", tmp_path / "again.csv", vectors=tmp_path / "again.npy", space="back")
    assert (np.load(tmp_path / "again.npy") == matrix).all()


def test_no_file_is_replaced_unasked_or_left_half_written(filled, photos, tmp_path):
    with pytest.raises(WikisightError, match="--overwrite"):
        filled.export("photos", photos / "table.csv")
    with pytest.raises(WikisightError, match="no space named"):
        filled.export("photos", photos / "table.csv", overwrite=True, vectors=tmp_path / "v.npy", space="none")
    assert (photos / "table.csv").read_text(encoding="utf-8") == TABLE
    assert list(tmp_path.rglob("*.draft")) == []


def test_the_command_writes_to_standard_output(cli, tmp_path):
    (tmp_path / "x.csv").write_text("a,b,label\n1,2,1\n3,4,\n")
    cli("ingest", "vectors", tmp_path / "x.csv", "--collection", "set", "--space", "mine", "--metric", "l1")
    assert cli("export", "--collection", "set", "--vectors", tmp_path / "x.npy").out == 'label\r\n1\r\n""\r\n'
    assert np.load(tmp_path / "x.npy").tolist() == [[1, 2], [3, 4]]


def test_classes_come_on_request_with_a_persons_choice_first(filled, cli, db, tmp_path):
    say_by_hand(db, 1, "green", True)
    assert cli("export", tmp_path / "out.csv", "--collection", "photos", "--classes", "red,green,blue").status == 0
    rows = read_table(tmp_path / "out.csv").rows
    assert [(row["class_name"], row["class_source"]) for row in rows[1:]] == [
        ("red", "auto"),
        ("green", "person"),
        ("green", "auto"),
    ]
    assert all(0.5 < float(row["class_score"]) <= 1 for row in rows)
    filled.ingest_wikimage(tmp_path / "out.csv", "copy")
    assert [item[1] for item in contents(db, "copy")] == [item[1] for item in contents(db)]


@pytest.mark.parametrize("seed", range(6))
def test_any_mix_of_folders_ticks_and_choices_is_read_back(library, tiny, photos, db, tmp_path, seed):
    chance, names = random.Random(seed), [*made.COLOURS, "grey", "pink"]
    for number in range(3):
        made.picture(photos / f"loose {number}.png", seed=20 + number)
    library.ingest_images(photos, folder_labels=True)
    cards = library.items("photos", limit=100)
    for card in chance.sample(cards, seed):
        library.choose_classes("photos", {card.item_id: chance.choice(names)}, among=",".join(names))
    for card in chance.sample(cards, seed % 3):
        library.set_labels("photos", card.item_id, {chance.choice(names): chance.random() < 0.5})
    library.export("photos", tmp_path / "out.csv")
    library.ingest_wikimage(tmp_path / "out.csv", "copy")
    assert contents(db, "copy") == contents(db)
