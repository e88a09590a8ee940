"""Devices, each thread's queues, and what becomes of them at Ctrl-C, a fork and the interpreter's exit."""

import atexit
import os
import sys
import threading
import time
import warnings
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Literal, TypeVar

from . import _native
from ._errors import DeviceError

Result = TypeVar("Result")

# A solve holds its queue while its operator runs, and that may wait for other threads that use a Solver. So each thread
# has a queue for its calls and another for its Solvers, and a Solver of an operator has one alone.
Use = Literal["calls", "solvers", "alone"]

LEGACY_STREAM = 1
PER_THREAD_STREAM = 2
_MOST_QUEUES = 8  # For each thread. Each has a memory pool.
_LONG_WORK = 2e8  # In multiplications: starting a thread costs little beside it.


@dataclass(frozen=True)
class Device:
    """A device of this machine."""

    id: str
    """What `device=` takes: "cpu", "cuda:0", "opencl:1"."""
    name: str
    fp64: bool
    memory_bytes: int
    compute_units: int
    unusable: str
    """Why it cannot be used, and what to do; empty for a usable device."""


class Queue:
    """A queue of the library, with the facts about it that each call needs."""

    def __init__(self, native: _native.Queue) -> None:
        self.native = native
        self.id, _, self.fp64, *_ = native.describe()
        self.device = native.device()
        self.on_cpu = self.id == "cpu"
        self.stream = native.stream() or LEGACY_STREAM
        self.abandoned = 0  # How often Ctrl-C has left a call running on it.


class _OfThread(threading.local):
    def __init__(self) -> None:
        self.queues: dict[Hashable, Queue] = {}


_of_thread = _OfThread()
_opened_driver = False
_drivers_lost = False  # They were opened before a fork.
_exiting = False


def _use_drivers(wanted: str) -> None:
    global _opened_driver
    if _drivers_lost:
        raise DeviceError(
            f"{wanted} is out of reach: a GPU's driver does not survive a fork. Use device='cpu', or start the process "
            "with multiprocessing's 'spawn' or 'forkserver'"
        )
    _opened_driver = True


def _cached(use: Use, place: Hashable, make: Callable[[], _native.Queue]) -> Queue:
    if use == "alone":
        return Queue(make())
    queues, key = _of_thread.queues, (use, place)
    queue = queues.pop(key, None)
    if queue is None or queue.abandoned:
        queue = Queue(make())
    queues[key] = queue
    if len(queues) > _MOST_QUEUES:
        del queues[next(iter(queues))]
    return queue


def _open(name: str, single_precision: bool) -> _native.Queue:
    queue = _native.open_queue(name, single_precision)
    if note := queue.note():
        warnings.warn(f"{note.strip()} Name a device to silence this.", RuntimeWarning, stacklevel=1)
    return queue


def named_queue(device: str | None, single_precision: bool = False, use: Use = "calls") -> Queue:
    name = device or os.environ.get("GABBRO_DEVICE") or "auto"
    if name == "auto" and _drivers_lost:
        name = "cpu"
    if name != "cpu":
        _use_drivers(name)
    single_precision = single_precision and name in ("auto", "opencl")
    return _cached(use, (name, single_precision), lambda: _open(name, single_precision))


def queue_on_stream(ordinal: int, stream: int, owner: object, use: Use) -> Queue:
    _use_drivers(f"cuda:{ordinal}")
    return _cached(use, (ordinal, stream), lambda: _native.adopt_stream(ordinal, stream, (owner,)))


def devices() -> list[Device]:
    """Lists the devices of all back ends, the CPU first."""
    _use_drivers("the list of devices")
    return [Device(*fields) for fields in _native.devices()]


def default_device() -> Device:
    """The device that works on NumPy and SciPy data in double precision: GABBRO_DEVICE, or else the fastest."""
    return Device(*named_queue(None).native.describe())


def trim_memory() -> None:
    """Returns the workspace that this thread's calls have cached to the driver or the system."""
    for queue in _of_thread.queues.values():
        if not queue.abandoned:
            queue.native.trim()


def interruptibly(queue: Queue, work: float, call: Callable[[], Result]) -> Result:
    """Makes a call that cannot be cancelled. Ctrl-C leaves a long one to end on a thread of its own.

    `call` must refer to all the views that it uses, so that their memory lasts, and must not use the caller's library.
    """
    if work < _LONG_WORK or threading.current_thread() is not threading.main_thread():
        return call()
    if _exiting or queue.stream == PER_THREAD_STREAM:
        return call()
    results: list[Result] = []
    errors: list[BaseException] = []
    done = threading.Event()

    def run() -> None:
        try:
            results.append(call())
            queue.native.finish()
        except BaseException as error:
            errors.append(error)
        finally:
            done.set()

    try:
        try:
            threading.Thread(target=run, name="gabbro", daemon=True).start()
        except RuntimeError:  # No thread can start.
            return call()
        while not done.wait(0.1):  # Windows interrupts no wait.
            pass
    except BaseException:
        queue.abandoned += 1
        raise
    if errors:
        raise errors.pop()
    return results[0]


def _after_fork() -> None:
    global _drivers_lost
    _drivers_lost = _opened_driver
    _of_thread.queues.clear()


def _before_exit() -> None:
    """Lets the calls of daemon threads end, or cancels them, before the libraries beneath them are torn down."""
    global _exiting
    _exiting = True
    _native.note_exit()
    # After an uncaught Ctrl-C Python ends by the signal, and tears nothing down.
    by_signal = isinstance(getattr(sys, "last_value", None), KeyboardInterrupt) and not hasattr(sys, "ps1")
    try:
        while _native.calls_in_flight() > 0 and not by_signal:
            time.sleep(0.005)
    finally:
        _native.abandon_calls()


atexit.register(_before_exit)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
