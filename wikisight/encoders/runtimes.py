"""Running a converted tower on the CPU, one input at a time."""

import re
import threading
from collections.abc import Callable
from pathlib import Path

import numpy as np

from wikisight.encoders.base import Array

Run = Callable[[Array], Array]


def best_runtime() -> str:
    """OpenVINO is the faster with VNNI instructions, and its form of the weights needs them."""
    cpuinfo = Path("/proc/cpuinfo")
    return "openvino" if cpuinfo.exists() and re.search(r"vnni\b", cpuinfo.read_text()) else "onnxruntime"


def load_tower(file: Path, *, bulk: bool) -> Run:
    """With `bulk`, each call keeps to one core and the caller brings the threads; without, one call uses them all."""
    return (_openvino if file.suffix == ".xml" else _onnxruntime)(file, bulk)


def _onnxruntime(file: Path, bulk: bool) -> Run:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1 if bulk else 0
    options.log_severity_level = 3
    # Idle threads would otherwise spin on the cores that PostgreSQL needs for the ranking.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    return lambda one: np.asarray(session.run(None, {"input": one[None]})[0][0])


def _openvino(file: Path, bulk: bool) -> Run:
    import openvino

    settings = {
        "PERFORMANCE_HINT": "THROUGHPUT" if bulk else "LATENCY",
        # With pinning, two processes share the same first cores.
        "ENABLE_CPU_PINNING": "NO",
    }
    compiled = openvino.Core().compile_model(file, "CPU", settings)
    # The first use of `data` lets go of the GIL while it holds a C++ lock, so two threads that made it would deadlock.
    _ = compiled.create_infer_request().get_input_tensor().data
    local = threading.local()

    def run(one: Array) -> Array:
        if not hasattr(local, "request"):
            local.request = compiled.create_infer_request()
        # A synchronous call would run on the calling thread, outside the streams that the hint set up.
        local.request.start_async([one[None]])
        local.request.wait()
        return np.array(local.request.get_output_tensor().data[0])

    return run
