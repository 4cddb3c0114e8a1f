"""The baseline for ingest: the plain loop of transformers' documentation. Usage: FOLDER DTYPE OUT.npz

float16 runs on a GPU, for which every core decodes.
"""

import os
import sys
from functools import partial
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import AutoImageProcessor, AutoModel

MODEL = "google/siglip2-base-patch16-224"


def pixels_of(processor: AutoImageProcessor, dtype: torch.dtype, paths: list[Path]) -> torch.Tensor:
    return processor([Image.open(path).convert("RGB") for path in paths], return_tensors="pt").pixel_values.to(dtype)


def main() -> None:
    folder, dtype, out = Path(sys.argv[1]), getattr(torch, sys.argv[2]), sys.argv[3]
    device, workers = ("cuda", os.process_cpu_count()) if dtype == torch.float16 else ("cpu", 0)
    model = AutoModel.from_pretrained(MODEL, dtype=dtype, local_files_only=True).eval().to(device)
    decode = partial(pixels_of, AutoImageProcessor.from_pretrained(MODEL, local_files_only=True), dtype)
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    batches = torch.utils.data.DataLoader(paths, 32, num_workers=workers, collate_fn=decode)
    with torch.inference_mode():
        vectors = [model.get_image_features(pixel_values=x.to(device)).pooler_output.float().cpu() for x in batches]
    np.savez(out, paths=list(map(str, paths)), vectors=np.concatenate(vectors))


if __name__ == "__main__":
    main()
