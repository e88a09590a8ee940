"""Array libraries on the emulated card, whose streams run only when something waits for them.

Every array is filled by a copy that is still pending on the library's own stream, and is read after waiting for that
stream alone. So a missing wait in either direction shows as NaN.
"""

import ctypes
import functools
import os
import types
from contextlib import nullcontext

import numpy as np

Pointer = ctypes.c_void_p
kept = []  # Nothing is freed.


@functools.cache
def driver():
    library = ctypes.CDLL(os.environ["GABBRO_CUDA_DRIVER"])
    context = Pointer()
    assert library.cuInit(0) == 0 and library.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
    return library, context


def call(name, *arguments):
    library, context = driver()
    assert library.cuCtxPushCurrent_v2(context) == 0
    assert getattr(library, name)(*arguments) == 0, name
    assert library.cuCtxPopCurrent_v2(ctypes.byref(Pointer())) == 0


def made_by(name, argument):
    handle = Pointer()
    call(name, ctypes.byref(handle), argument)
    return handle.value


class Stream:
    def __init__(self):
        self.ptr = made_by("cuStreamCreate", 1)  # It does not wait for the legacy stream.

    def synchronize(self):
        call("cuStreamSynchronize", Pointer(self.ptr))

    def precede(self, other):
        event = Pointer(made_by("cuEventCreate", 0))
        call("cuEventRecord", event, Pointer(self.ptr))
        call("cuStreamWaitEvent", Pointer(other), event, 0)


class Tensor(ctypes.Structure):
    _fields_ = (
        ("data", Pointer),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", Pointer),
        ("strides", Pointer),
        ("byte_offset", ctypes.c_uint64),
        ("context_and_deleter", Pointer * 2),
    )


new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, Pointer, ctypes.c_char_p, Pointer)(
    ("PyCapsule_New", ctypes.pythonapi)
)
NAME = b"dltensor"


class Array:
    """`memory` is a NumPy view of the card's, which is the host's."""

    __array_ufunc__ = None
    device = types.SimpleNamespace(id=0)

    def __init__(self, library, memory):
        self.library, self.memory = library, memory
        self.shape, self.ndim, self.dtype = memory.shape, memory.ndim, memory.dtype

    def get(self):
        self.library.stream.synchronize()
        return self.memory.copy()

    def __array_namespace__(self):
        return self.library

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, *, stream):
        self.library.consumers.append(stream)
        if stream != self.library.stream.ptr:
            self.library.stream.precede(stream)
        shape, strides = np.array(self.shape, np.int64), np.array(self.memory.strides, np.int64) // self.dtype.itemsize
        code, bits = {"i": 0, "f": 2, "c": 5}[self.dtype.kind], 8 * self.dtype.itemsize
        tensor = Tensor(
            self.memory.ctypes.data, (2, 0), self.ndim, code, bits, 1, shape.ctypes.data, strides.ctypes.data
        )
        kept.append((tensor, shape, strides))
        return new_capsule(ctypes.addressof(tensor), NAME, None)

    def __getitem__(self, key):
        return Array(self.library, self.memory[(*key, ...) if isinstance(key, tuple) and ... not in key else key])

    def __bool__(self):
        return bool(self.get())

    def __int__(self):
        return int(self.get())

    def __complex__(self):
        return complex(self.get())


def forward(name):
    return lambda self, *others, **options: self.library.apply(getattr(np.ndarray, name), self, *others, **options)


OPERATORS = "add", "sub", "mul", "rmul", "matmul", "eq", "ne", "lt", "and"
for name in (*(f"__{operator}__" for operator in OPERATORS), "astype", "conj", "sum"):
    setattr(Array, name, forward(name))


class Library:
    """It has the array API's names, and as much of CuPy's as lets it stand in for that."""

    __name__ = "emulated"
    ndarray = Array

    def __init__(self):
        self.stream = Stream()
        self.consumers = []
        self.cuda = types.SimpleNamespace(get_current_stream=lambda: self.stream, Device=lambda _: nullcontext())

    def asarray(self, x, device=None):
        source = np.array(x, order="C")
        address = made_by("cuMemAlloc_v2", ctypes.c_size_t(max(source.nbytes, 1)))
        kept.append(source)
        size, stream = ctypes.c_size_t(source.nbytes), Pointer(self.stream.ptr)
        call("cuMemcpyHtoDAsync_v2", Pointer(address), Pointer(source.ctypes.data), size, stream)
        memory = (ctypes.c_char * source.nbytes).from_address(address)
        return Array(self, np.ndarray(source.shape, source.dtype, memory))

    def zeros(self, shape, dtype, device=None):
        return self.asarray(np.zeros(shape, dtype))

    def empty(self, shape, dtype):
        return self.asarray(np.full(shape, 77, dtype))

    def astype(self, x, dtype):
        return x.astype(dtype)

    def stack(self, arrays):
        return self.asarray(np.stack([x.get() for x in arrays]))

    def apply(self, function, *arguments, **options):
        return self.asarray(function(*(x.get() if isinstance(x, Array) else x for x in arguments), **options))

    def __getattr__(self, name):
        member = getattr(np, name)
        if isinstance(member, type):
            return member
        if name in ("moveaxis", "broadcast_to"):
            return lambda x, *arguments: Array(self, member(x.memory, *arguments))
        return functools.partial(self.apply, member)
