"""The real model's ranked answers on scikit-image's photos, so that a change which ruins them fails."""

import shutil

import pytest
from PIL import Image

from tests.made import add_articles
from wikisight import Library
from wikisight.encoders.imagenet import seen_classes
from wikisight.encoders.samples import sample_photos

NAMES = {
    "astronaut": "astronaut",
    "brick": "brick wall",
    "camera": "photographer",
    "chelsea": "cat",
    "coffee": "coffee",
    "coins": "coins",
    "grass": "grass",
    "gravel": "gravel",
    "horse": "horse",
    "hubble_deep_field": "galaxies",
    "motorcycle_left": "motorcycle",
    "motorcycle_right": "motorcycle",
    "page": "printed text",
    "retina": "retina",
    "rocket": "rocket",
}
NEAR_MISSES = ["dog", "tea", "bicycle", "lighthouse", "donkey", "diver", "buttons", "sand"]


@pytest.fixture(scope="module")
def samples(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real") / "samples"
    folder.mkdir()
    for path in sample_photos():
        if path.stem in NAMES:
            shutil.copy(path, folder)
    with Library(server.new_database()) as library:
        library.ingest_images(folder)
        glosses = {each.names[0].capitalize(): each.gloss for each in seen_classes()[::10]}
        ours = {name.capitalize(): f"About {name}." for name in [*NAMES.values(), *NEAR_MISSES]}
        add_articles(library, folder.parent, glosses | ours)
        yield library


def file_of(library, stem):
    return next(card.path for card in library.items() if card.name.startswith(f"{stem}."))


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ("a tabby cat", {"chelsea"}),
        ("something hot to drink", {"coffee"}),
        ("a red motorbike", {"motorcycle_left", "motorcycle_right"}),
        ("a man with a tripod", {"camera"}),
        ("a sailing boat", set()),
        ("animal", {"chelsea", "horse"}),
        ("Katze", {"chelsea"}),
        ("Giraffe", set()),
    ],
)
def test_search_puts_the_matches_first_and_flags_them_alone(samples, query, matches):
    hits = samples.search(query, match_text=False, k=5)
    assert {hit.path.stem for hit in hits[: len(matches)]} == matches
    assert {hit.path.stem for hit in hits if hit.relevant} == matches


def test_search_by_picture_finds_itself_and_then_its_twin(samples):
    hits = samples.search(image=file_of(samples, "motorcycle_left"), k=3)
    assert [hit.path.stem for hit in hits[:2]] == ["motorcycle_left", "motorcycle_right"]
    assert [hit.relevant for hit in hits] == [True, True, False]


def test_words_steer_a_picture_and_what_is_avoided_goes_last(samples):
    assert samples.search("animal", not_="cat", match_text=False)[0].path.stem == "horse"
    both = samples.search("coffee", image=file_of(samples, "rocket"), match_text=False, k=2)
    assert {hit.path.stem for hit in both} == {"coffee", "rocket"}


@pytest.mark.parametrize("method", ["auto", "siglip"])
def test_classify_tells_each_photo_from_its_near_misses(samples, method):
    answers = samples.classify(collection="samples", classes=[*NEAR_MISSES, *NAMES.values()], method=method)
    assert {answer.path.stem: answer.class_ for answer in answers} == NAMES


def test_classify_knows_which_photos_are_of_no_class(samples):
    answers = samples.classify(collection="samples", classes="cat,rocket,giraffe")
    assert {a.path.stem: a.class_ for a in answers if a.fits} == {"chelsea": "cat", "rocket": "rocket"}
    assert min(answer.score for answer in answers if answer.fits) > 0.8


@pytest.mark.parametrize("stem", ["astronaut", "coffee", "coins", "horse", "motorcycle_left", "retina", "rocket"])
def test_describe_puts_the_subject_first(samples, stem):
    rows = samples.describe(file_of(samples, stem), k=3)
    assert [row.rank for row in rows] == [1, 2, 3]
    assert rows[0].title == NAMES[stem].capitalize()


def test_describe_is_sure_of_a_plain_subject_and_not_of_a_blank(samples, tmp_path):
    blanks = [tmp_path / f"{name}.png" for name in ("black", "white", "noise")]
    for file in blanks[:2]:
        Image.new("RGB", (300, 200), file.stem).save(file)
    Image.effect_noise((300, 200), 80).save(blanks[2])
    rows = samples.describe([file_of(samples, "motorcycle_left"), *blanks], k=1)
    assert [row.sure for row in rows] == [True, False, False, False]
