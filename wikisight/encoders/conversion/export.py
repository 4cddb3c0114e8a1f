"""One tower of a model as a float32 ONNX file, with what the original answers for some samples."""

import gc
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx

from wikisight.encoders.base import Array, Framing, unit
from wikisight.encoders.pictures.reading import read_picture
from wikisight.encoders.samples import sample_photos, sample_texts
from wikisight.encoders.tokenizing import load_tokenizer, save_tokenizer


@dataclass(frozen=True)
class Exported:
    file: Path
    samples: Array
    exact: Array
    logit_scale: float
    framing: Framing


def export_tower(source: Path, name: str, scratch: Path, target: Path, runtime: str) -> Exported:
    """The image tower comes first, and leaves the tokenizer in `target`: beside the text tower there is less room."""
    import torch

    from wikisight.encoders.conversion.original import load_original
    from wikisight.encoders.conversion.shortcuts import rounded_words, take_shortcuts

    # Weights are mapped from their file, and what has been read stays in memory for as long as its model does.
    # So the word table, which is most of them, is read from a model that is let go of at once.
    words = rounded_words(load_original(source, attention="eager").model) if name == "text" else None
    gc.collect()
    original = load_original(source, attention="eager")
    module, file = getattr(original, name), scratch / f"{name}.onnx"
    if name == "text":
        samples = load_tokenizer(target)(sample_texts())
    else:
        save_tokenizer(original.tokenizer, source, target, sample_texts())
        samples = np.stack([original.framing(read_picture(path).pixels) for path in sample_photos()])
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        exact = unit(np.concatenate([module(part).numpy() for part in torch.from_numpy(samples).split(6)]))
        take_shortcuts(original.model, name, runtime, words)
        # The tracing exporter takes seconds where the newer one takes minutes.
        # Given the weights, it would hold them four times over.
        shape: dict[str, Any] = {"input_names": ["input"], "dynamic_axes": {"input": {0: "batch"}}}
        bare: dict[str, Any] = {"export_params": False, "do_constant_folding": False}
        torch.onnx.export(
            module, (torch.from_numpy(samples[:2]),), file, dynamo=False, opset_version=20, **shape, **bare
        )
    weights = (*module.named_parameters(), *module.named_buffers())
    _add_weights(file, {key: each.detach().numpy() for key, each in weights})
    return Exported(file, samples, exact, original.logit_scale, original.framing)


def _add_weights(file: Path, weights: dict[str, Array]) -> None:
    """They are inputs so far. A linear layer's are stored as it multiplies them, transposed."""
    model = onnx.load(file)
    graph = model.graph
    for node in [each for each in graph.node if each.op_type == "Transpose" and each.input[0] in weights]:
        weights[node.output[0]] = weights.pop(node.input[0]).transpose(node.attribute[0].ints)
        graph.node.remove(node)
    del graph.input[1:]
    made = {name for node in graph.node for name in node.output}
    # Straight to their file: protobuf would copy each three times.
    with (beside := file.with_suffix(".weights")).open("wb") as stream:
        for name in sorted(weights.keys() & {name for node in graph.node for name in node.input} - made):
            values, kind = weights[name], onnx.helper.np_dtype_to_tensor_dtype(weights[name].dtype)
            tensor = graph.initializer.add(name=name, dims=values.shape, data_type=kind, data_location="EXTERNAL")
            for key, value in (("location", beside.name), ("offset", stream.tell()), ("length", values.nbytes)):
                tensor.external_data.add(key=key, value=str(value))
            stream.write(np.ascontiguousarray(values).data)
    onnx.save(model, file)
