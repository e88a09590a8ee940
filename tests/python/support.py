import os

import gabbro
import numpy as np
import scipy.sparse


def on_real_card():
    return gabbro.default_device().id.startswith("cuda") and "GABBRO_CUDA_DRIVER" not in os.environ


def random(*shape, dtype=np.float64, seed=0):
    generator = np.random.default_rng([seed, *shape])
    x = generator.standard_normal(shape)
    return (x + 1j * generator.standard_normal(shape) if np.dtype(dtype).kind == "c" else x).astype(dtype)


def regular(*shape, dtype=np.float64, seed=0):
    """Well conditioned, and in need of pivoting."""
    n = shape[-1]
    return (random(*shape, dtype=dtype, seed=seed) + 4 * n**0.5 * np.eye(n)[::-1]).astype(dtype)


def adjoint(a):
    return a.swapaxes(-1, -2).conj()


def definite(*shape, dtype=np.float64, seed=0):
    a = random(*shape, dtype=dtype, seed=seed)
    a = a @ adjoint(a) + shape[-1] * np.eye(shape[-1])
    return ((a + adjoint(a)) / 2).astype(dtype)


def grid(side, drift=0.0, dtype=np.float64):
    """Diffusion on a square, which a drift makes unsymmetric."""
    line = scipy.sparse.diags([-1 - drift, 2.0, -1 + drift], [-1, 0, 1], shape=(side, side))
    return scipy.sparse.csr_array(scipy.sparse.kronsum(line, line)).astype(dtype)


def assert_close(found, expected, factor=300):
    """Relative to the largest element, and to the precision of what was found."""
    assert found.shape == np.shape(expected)
    error = np.abs(found - expected).max(initial=0)
    assert error <= factor * np.finfo(found.dtype).eps * np.abs(expected).max(initial=0)


def residual(a, x, b):
    return np.linalg.norm(b - a @ x) / np.linalg.norm(b)
