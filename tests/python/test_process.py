"""Threads, Ctrl-C, forks and the interpreter's exit."""

import os
import signal
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gabbro
import numpy as np
import pytest
from scipy.sparse.linalg import LinearOperator, aslinearoperator
from support import assert_close, grid, random, regular, residual

POSIX = pytest.mark.skipif(os.name != "posix", reason="it needs fork and signals")

# Unpreconditioned, this takes a million iterations.
PRELUDE = """
import os, signal, threading, time
import gabbro, numpy as np, scipy.sparse
n = 10**6
def endless(): gabbro.cg(scipy.sparse.diags([-1.0, 2, -1], [-1, 0, 1], (n, n)), np.ones(n), rtol=1e-14, device="cpu")
def long_dense(): gabbro.eig(np.random.default_rng(0).standard_normal((3000, 3000)), device="cpu")
def when_busy(action):
    def watch():
        busy = 0
        while busy < 20:
            busy = busy + 1 if gabbro._native.calls_in_flight() else 0
            time.sleep(0.01)
        action()
    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    return thread
def ctrl_c(): os.kill(os.getpid(), signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
"""


def run(program, **environment):
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", PRELUDE + textwrap.dedent(program)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, env=os.environ | environment)


@POSIX
@pytest.mark.parametrize("work", ["endless", "long_dense"])
def test_ctrl_c(work):
    """The watching thread runs only because the call has released the GIL."""
    done = run(f"""
        when_busy(ctrl_c)
        try:
            {work}()
        except KeyboardInterrupt:
            print(gabbro.solve([[2.0]], [4.0], device="cpu"), gabbro._native.calls_in_flight(), flush=True)
            raise
    """)
    assert (done.stdout, done.returncode) == (f"[2.] {int(work == 'long_dense')}\n", -signal.SIGINT), done.stderr


@POSIX
def test_each_ctrl_c_leaves_a_solver_at_once_and_usable():
    done = run("""
        solver = gabbro.Solver(np.eye(2), method="cg", device="cpu")
        run, release = gabbro._call.interruptibly, threading.Event()
        # A long call: it holds the solver's queue until it is released.
        def hold(*_):
            if not release.is_set(): ctrl_c(), release.wait(20), release.set()
        def long_call(queue, *_):
            system = solver._system
            x, b = (gabbro._libraries.NUMPY.view(np.ones(2), 2, queue) for _ in range(2))
            run(queue, 1e9, lambda: system.native.solve(b, x, gabbro._views.NOTHING, 0, 0, 0, 0, False, hold))
        for _ in range(2):
            gabbro._call.interruptibly = long_call
            release.clear()
            try:
                solver.solve([1, 2])
            except KeyboardInterrupt:
                print(gabbro._native.calls_in_flight())
            release.set()
            gabbro._call.interruptibly = run
            print(solver.solve([1, 2]))
    """)
    assert done.stdout.splitlines() == ["1", "[1. 2.]"] * 2, done.stderr


def test_exit_with_daemon_threads_at_work():
    done = run("""
        def often():
            while True: gabbro.solve(np.eye(3), np.ones(3), device="cpu")
        def calling_back():
            while True: gabbro.gmres(np.diag(np.arange(1.0, 50)), np.ones(49), callback=lambda _: time.sleep(0.001))
        solver = gabbro.Solver(np.eye(2))
        threading.Thread(target=endless, daemon=True).start()
        when_busy(lambda: None).join()
        for work in often, calling_back: threading.Thread(target=work, daemon=True).start()
        time.sleep(0.2)
    """)
    assert (done.returncode, done.stderr) == (0, "")


@POSIX
def test_fork():
    done = run(
        """
        a, b = gabbro.read("poisson7:30"), np.ones(27000)
        solver = gabbro.Solver(a, device="cpu")
        x = solver.solve(b)
        solved = threading.Event()
        def keep_a_queue(): gabbro.solve(a, b, device="cpu"), solved.set(), time.sleep(999)
        threading.Thread(target=keep_a_queue, daemon=True).start()
        solved.wait()
        gabbro.devices()
        if os.fork() == 0:
            assert np.array_equal(gabbro.solve(a, b), x)
            for refused in lambda: solver.solve(b), lambda: gabbro.solve(a, b, device="cuda"):
                try: refused()
                except gabbro.DeviceError as error: print("fork" in str(error))
            del solver, refused
            raise SystemExit(7)
        print(os.waitstatus_to_exitcode(os.wait()[1]), np.array_equal(solver.solve(b), x))
        """,
        GABBRO_THREADS="2",
        GABBRO_DEVICE="",
    )
    assert (done.stdout.split(), done.stderr) == (["True", "True", "7", "True"], "")


def test_threads_share_solvers_of_one_queue():
    a = grid(8, 0.2)
    solvers = [gabbro.Solver(a) for _ in range(2)]
    doomed = [gabbro.Solver(a) for _ in range(24)]
    start = threading.Barrier(4)

    def work(k):
        start.wait()
        doomed.pop()
        b, dense = random(64, seed=k), regular(3, 5, 5, seed=k)
        assert residual(a, solvers[k % 2].solve(b), b) <= 1e-8
        assert_close(gabbro.solve(dense, np.eye(5)), np.linalg.inv(dense))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(24)))
    gabbro.trim_memory()


@pytest.mark.parametrize("outer", [gabbro.solve, lambda a, b: gabbro.Solver(a).solve(b)], ids=["solve", "Solver"])
@pytest.mark.parametrize("inner", [np.asarray, aslinearoperator], ids=["matrix", "operator"])
def test_operator_may_wait_for_a_thread_that_uses_a_solver(outer, inner):
    a, b = regular(4, 4), random(4)
    solver = gabbro.Solver(inner(a), rtol=1e-13, device="cpu")
    with ThreadPoolExecutor(1) as pool:
        inverse = LinearOperator(a.shape, lambda x: pool.submit(solver.solve, x).result(timeout=30), dtype=float)
        assert np.allclose(outer(inverse, b), a @ b)


def test_devices():
    listed = gabbro.devices()
    assert listed[0].id == "cpu" and listed[0].fp64 and not listed[0].unusable
    assert gabbro.default_device() in listed


def test_example():
    example = Path(__file__).parents[2] / "examples" / "python" / "main.py"
    subprocess.run([sys.executable, example], check=True, capture_output=True)
