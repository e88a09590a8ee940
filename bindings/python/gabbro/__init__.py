"""Dense, batched and sparse linear algebra on CUDA, OpenCL and the CPU.

Each function takes the arrays of NumPy, CuPy, PyTorch or JAX, and answers in the same library, on the same device. No
input is changed, and a call returns when its results are complete. `gabbro.torch` adds gradients.

>>> A = gabbro.read("poisson7:32")
>>> x = gabbro.solve(A, numpy.ones(A.shape[0]))
"""

# NumPy comes before the extension, so that conda's C++ runtime is loaded and not an older one of the system.
from ._errors import (
    DeviceError,
    LinAlgError,
    LinAlgWarning,
    NotConvergedError,
    NotFiniteError,
    NotPositiveDefiniteError,
    Report,
    SingularError,
)
from ._factor import LUResult, QRResult, cholesky, lu, qr
from ._files import read, write
from ._krylov import bicgstab, cg, gmres
from ._lstsq import LstsqResult, lstsq
from ._native import version as __version__
from ._queues import Device, default_device, devices, trim_memory
from ._solve import solve
from ._solver import Solver
from ._spectral import EigResult, SVDResult, eig, eigh, eigvals, eigvalsh, svd, svdvals

__all__ = [
    "Device",
    "DeviceError",
    "EigResult",
    "LUResult",
    "LinAlgError",
    "LinAlgWarning",
    "LstsqResult",
    "NotConvergedError",
    "NotFiniteError",
    "NotPositiveDefiniteError",
    "QRResult",
    "Report",
    "SVDResult",
    "SingularError",
    "Solver",
    "__version__",
    "bicgstab",
    "cg",
    "cholesky",
    "default_device",
    "devices",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "gmres",
    "lstsq",
    "lu",
    "qr",
    "read",
    "solve",
    "svd",
    "svdvals",
    "trim_memory",
    "write",
]

# Tracebacks and pickles then name only what is public.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
