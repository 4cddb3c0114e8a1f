"""Converted models against transformers, and the real model from end to end."""

import shutil

import numpy as np
import pytest

from tests import made
from tests.made import add_articles
from wikisight import Progress, WikisightError
from wikisight.derive.models import SIGLIP
from wikisight.encoders import tokenizing
from wikisight.encoders.base import unit
from wikisight.encoders.dual import fetch_dual, load_dual
from wikisight.encoders.pictures import read_picture
from wikisight.encoders.samples import sample_photos


def reference(folder, images, texts):
    """The vectors as transformers' own documentation makes them."""
    import torch
    import transformers as tf

    model, tokenizer = tf.AutoModel.from_pretrained(folder), tf.AutoTokenizer.from_pretrained(folder)
    length = model.config.text_config.max_position_embeddings
    ids = tokenizer([text.lower() for text in texts], padding="max_length", max_length=length, return_tensors="pt")
    pixels = tf.AutoImageProcessor.from_pretrained(folder)(images, return_tensors="pt").pixel_values
    with torch.no_grad():
        output = model(input_ids=ids.input_ids, pixel_values=pixels)
    return unit(output.image_embeds.numpy()), unit(output.text_embeds.numpy())


def cosines(folder, encoder, images, texts):
    ours = encoder.encode([encoder.prepare(image) for image in images]), encoder.encode_texts(texts)
    return np.concatenate([(a * b).sum(axis=1) for a, b in zip(ours, reference(folder, images, texts), strict=True)])


@pytest.mark.parametrize("runtime", ["onnxruntime", "openvino"])
def test_each_runtime_is_int8_and_agrees_with_transformers(tiny, runtime):
    encoder = load_dual(str(tiny), fetch_dual(str(tiny)).revision, Progress(), runtime)
    images = [made.pixels(colour) for colour in made.COLOURS]
    assert cosines(tiny, encoder, images, ["A RED wall", "blue"]).min() > 0.995
    texts = ["a red wall", "a blue wall", "green", "red", "blue"]
    assert np.allclose(encoder.encode_texts(texts), [encoder.encode_texts([text])[0] for text in texts], atol=1e-6)
    assert encoder.manifest.image.file.endswith(".xml") == (runtime == "openvino")
    assert encoder.manifest.image.mean_cosine < 1


@pytest.mark.parametrize("family", ["siglip", "clip"])
def test_the_shortcuts_change_no_vector(family, tmp_path):
    import torch

    from wikisight.encoders.original import load_original
    from wikisight.encoders.shortcuts import take_shortcuts

    original = load_original(made.tiny_model(tmp_path, family), attention="eager")
    pixels = torch.from_numpy(np.stack([original.framing(made.pixels(colour)) for colour in made.COLOURS]))
    tokens = torch.tensor([each.ids for each in original.tokenizer.encode_batch(["a red wall", "blue"])])
    with torch.no_grad():
        before = torch.cat([original.image(pixels), original.text(tokens)])
        take_shortcuts(original.model, "openvino")
        after = torch.cat([original.image(pixels), original.text(tokens)])
    assert not torch.equal(before, after)
    assert torch.cosine_similarity(before, after).min() > 0.9999


def test_the_polynomial_follows_gelu_far_beyond_its_range():
    import torch

    from wikisight.encoders.shortcuts import _PolynomialGelu

    x, gelu = torch.linspace(-100, 100, 20001), torch.nn.GELU("tanh")
    assert (_PolynomialGelu(gelu)(x) - gelu(x)).abs().max() < 0.001


def test_a_tower_that_int8_damages_is_kept_exact(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("WIKISIGHT_CACHE", str(tmp_path))
    monkeypatch.setattr("wikisight.encoders.smoothquant._WEIGHT_RANGE", {"onnxruntime": 0.1})
    encoder = load_dual(str(tiny), fetch_dual(str(tiny)).revision, Progress(), "onnxruntime")
    assert cosines(tiny, encoder, [made.pixels("red")], ["red"]).min() > 0.9999


def test_a_changed_model_is_not_mixed_with_the_old_vectors(tiny, tmp_path):
    folder = shutil.copytree(tiny, tmp_path / "model")
    revision = fetch_dual(str(folder)).revision
    with (folder / "model.safetensors").open("ab") as weights:
        weights.write(b" ")
    with pytest.raises(WikisightError, match="not the one that made the stored vectors"):
        fetch_dual(str(folder), revision)


def test_the_real_model_agrees_with_float32():
    snapshot = fetch_dual(SIGLIP)
    encoder = load_dual(SIGLIP, snapshot.revision, Progress())
    images = [read_picture(path).pixels for path in sample_photos() if path.stem in ("coffee", "rocket")]
    assert cosines(snapshot.folder, encoder, images, ["A cup of coffee", "a photo of a rocket."]).min() > 0.99


def test_the_real_model_answers_in_both_directions(library, tmp_path):
    names = {"chelsea": "cat", "coffee": "coffee", "rocket": "rocket", "astronaut": "astronaut"}
    for path in sample_photos():
        if path.stem in names:
            (tmp_path / "photos" / names[path.stem]).mkdir(parents=True)
            shutil.copy(path, tmp_path / "photos" / names[path.stem])
    library.ingest_images(tmp_path / "photos", folder_labels=True)
    add_articles(library, tmp_path, {name.title(): f"About the {name}." for name in names.values()})
    cat, other = library.search("a tabby cat", k=2)
    assert (cat.path.stem, cat.relevant, other.relevant) == ("chelsea", True, False)
    assert library.search("someone who goes to space", k=1)[0].relevant
    assert not library.search("a sailing boat", k=1)[0].relevant
    assert library.describe(tmp_path / "photos" / "rocket" / "rocket.jpg")[0].title == "Rocket"
    assert [row.hit_1 for row in library.report_zeroshot("photos", list(names.values())).rows] == [1, 1]
    answers = library.classify(collection="photos", classes="cat,rocket,giraffe")
    assert {a.path.stem: a.class_ for a in answers if a.fits} == {"chelsea": "cat", "rocket": "rocket"}
    assert library.classify(collection="photos", classes="cat,rocket", method="siglip")[0].fits is None


def test_both_tokenizers_of_the_real_model_agree():
    folder = load_dual(SIGLIP, fetch_dual(SIGLIP).revision, Progress())._folder
    texts = ["Ein HÄUSCHEN", "猫 😀", "<eos> stays text", "word " * 100]
    assert np.array_equal(tokenizing._sentencepiece(folder)(texts), tokenizing._general(folder)(texts))
