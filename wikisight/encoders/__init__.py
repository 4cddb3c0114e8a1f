"""Pixels or text in, vectors out. Nothing here knows the database."""

import os
import sys

# ONNX Runtime and OpenVINO report usage from the moment they are imported, so this must come first.
# OpenVINO falls back on a stub when its telemetry package cannot be imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
