"""The fixture `lib` repeats a test for each array library that is there."""

import os
import sys
from types import SimpleNamespace

import emulated
import gabbro
import numpy as np
import pytest
from support import on_real_card

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


def pytest_sessionstart():
    try:
        gabbro.default_device()
    except gabbro.DeviceError as error:
        pytest.exit(f"Skipped: {error}", returncode=77)


def need_card():
    if not on_real_card():
        pytest.skip("GABBRO_DEVICE is no real CUDA card")


def with_torch(device):
    if device == "cuda":
        need_card()
    torch = pytest.importorskip("torch")
    return SimpleNamespace(
        put=lambda x: torch.tensor(np.array(x), device=device),
        get=lambda x: x.cpu().numpy(),
        owns=lambda x: isinstance(x, torch.Tensor) and x.device.type == device,
    )


def with_cupy():
    need_card()
    cupy = pytest.importorskip("cupy")
    return SimpleNamespace(put=cupy.array, get=cupy.asnumpy, owns=lambda x: isinstance(x, cupy.ndarray))


def with_jax():
    jax = pytest.importorskip("jax")
    jax.config.update("jax_enable_x64", True)
    return SimpleNamespace(
        put=lambda x: jax.device_put(np.array(x)), get=np.asarray, owns=lambda x: isinstance(x, jax.Array)
    )


def with_emulated(monkeypatch=None):
    if "emulator" not in os.environ.get("GABBRO_CUDA_DRIVER", ""):
        pytest.skip("GABBRO_CUDA_DRIVER is not the emulator")
    library = emulated.Library()
    # A new queue may end an old one, whose release waits for all streams and would hide a missing wait.
    gabbro.cholesky(library.asarray(np.eye(1)))
    gabbro.Solver(library.asarray(np.eye(1)))
    if monkeypatch is not None:
        monkeypatch.setitem(sys.modules, "cupy", library)
    return SimpleNamespace(
        put=library.asarray, get=lambda x: x.get(), owns=lambda x: isinstance(x, emulated.Array), xp=library
    )


@pytest.fixture(params=["numpy", "torch-cpu", "torch-cuda", "cupy", "jax", "emulated-standard", "emulated-cupy"])
def lib(request, monkeypatch):
    return {
        "numpy": lambda: SimpleNamespace(put=np.array, get=lambda x: x, owns=lambda x: type(x) is np.ndarray),
        "torch-cpu": lambda: with_torch("cpu"),
        "torch-cuda": lambda: with_torch("cuda"),
        "cupy": with_cupy,
        "jax": with_jax,
        "emulated-standard": with_emulated,
        "emulated-cupy": lambda: with_emulated(monkeypatch),
    }[request.param]()


@pytest.fixture(params=["cpu", "cuda"])
def torch_device(request):
    with_torch(request.param)
    return request.param


@pytest.fixture
def cupy():
    with_cupy()
    return sys.modules["cupy"]


@pytest.fixture(params=[np.float32, np.float64, np.complex64, np.complex128], ids=lambda type: type.__name__)
def dtype(request):
    return request.param
