"""Converted models against transformers."""

import re
import shutil

import numpy as np
import pytest

from tests import made
from wikisight import Progress, WikisightError
from wikisight.encoders import tokenizing
from wikisight.encoders.base import unit
from wikisight.encoders.dual import fetch_dual, load_dual
from wikisight.encoders.pictures.reading import read_picture
from wikisight.encoders.runtimes import best_runtime
from wikisight.encoders.samples import sample_photos
from wikisight.spaces.models import SIGLIP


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


def int8_matrices(file):
    if file.suffix == ".xml":
        return len(re.findall(r'element_type="[iu]8" shape="\d+, ?\d+', file.read_text()))
    import onnx

    weights = onnx.load(file, load_external_data=False).graph.initializer
    return sum(each.data_type in (each.INT8, each.UINT8) and len(each.dims) == 2 for each in weights)


@pytest.mark.parametrize("runtime", ["onnxruntime", "openvino"])
def test_each_runtime_is_int8_and_agrees_with_transformers(tiny, runtime):
    encoder = load_dual(str(tiny), fetch_dual(str(tiny)).revision, Progress(), runtime)
    images = [made.pixels(colour) for colour in made.COLOURS]
    assert cosines(tiny, encoder, images, ["A RED wall", "blue"]).min() > 0.995
    texts = ["a red wall", "a blue wall", "green", "red", "blue"]
    assert np.allclose(encoder.encode_texts(texts), [encoder.encode_texts([text])[0] for text in texts], atol=1e-6)
    if runtime not in ("onnxruntime", best_runtime()):
        return  # Without VNNI, OpenVINO's form overflows. The vectors above are right because float32 took its place.
    assert encoder.manifest.image.file.endswith(".xml") == (runtime == "openvino")
    for tower in (encoder.manifest.image, encoder.manifest.text):
        assert int8_matrices(encoder._folder / tower.file) >= 6  # Those of the one layer.


@pytest.mark.parametrize("family", ["siglip", "clip"])
def test_the_shortcuts_change_no_vector(family, tmp_path):
    import torch

    from wikisight.encoders.conversion.original import load_original
    from wikisight.encoders.conversion.shortcuts import rounded_words, take_shortcuts

    folder = made.tiny_model(tmp_path, family)
    for name in ("image", "text"):
        original = load_original(folder, attention="eager")
        pixels = torch.from_numpy(np.stack([original.framing(made.pixels(colour)) for colour in made.COLOURS]))
        tokens = torch.tensor([each.ids for each in original.tokenizer.encode_batch(["a red wall", "blue"])])
        tower, inputs = (original.image, pixels) if name == "image" else (original.text, tokens)
        with torch.no_grad():
            before = tower(inputs)
            take_shortcuts(original.model, name, "openvino", rounded_words(original.model))
            after = tower(inputs)
        assert name == "image" or not torch.equal(before, after)
        assert torch.cosine_similarity(before, after).min() > 0.9999


def test_the_polynomial_follows_gelu_far_beyond_its_range():
    import torch

    from wikisight.encoders.conversion.shortcuts import _PolynomialGelu

    x, gelu = torch.linspace(-100, 100, 20001), torch.nn.GELU("tanh")
    assert (_PolynomialGelu(gelu)(x) - gelu(x)).abs().max() < 0.001


def test_a_tower_that_int8_damages_is_kept_exact(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("WIKISIGHT_CACHE", str(tmp_path))
    monkeypatch.setattr("wikisight.encoders.conversion.smoothquant._WEIGHT_RANGE", {"onnxruntime": 0.1})
    monkeypatch.setattr("wikisight.encoders.conversion.convert._apart", lambda _, step, *arguments: step(*arguments))
    encoder = load_dual(str(tiny), fetch_dual(str(tiny)).revision, Progress(), "onnxruntime")
    assert cosines(tiny, encoder, [made.pixels("red")], ["red"]).min() > 0.9999
    assert int8_matrices(encoder._folder / encoder.manifest.image.file) == 0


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


def test_both_tokenizers_of_the_real_model_agree():
    folder = load_dual(SIGLIP, fetch_dual(SIGLIP).revision, Progress())._folder
    texts = ["Ein HÄUSCHEN", "猫 😀", "<eos> stays text", "word " * 100]
    assert np.array_equal(tokenizing._sentencepiece(folder)(texts), tokenizing._general(folder)(texts))
