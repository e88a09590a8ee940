"""A matrix on the host that the device has no room for."""

import gabbro
import numpy as np
import pytest
from support import assert_close, definite, on_real_card, random, regular

# A real card's panels need a few hundred KB, whatever the order.
N = 400 if on_real_card() else 260


@pytest.fixture(params=[0.8, 1.6], ids=["less than the matrix", "less than its factors too"])
def small_device(request):
    if gabbro.default_device().id == "cpu":
        pytest.skip("the CPU's memory is the host's")
    queues = [gabbro._queues.named_queue(None, use=use).native for use in ("calls", "solvers")]
    for queue in queues:
        queue.trim()
        queue.limit(int(request.param * 8 * N * N))
    yield
    for queue in queues:
        queue.limit(0)


@pytest.mark.usefixtures("small_device")
def test_tour_of_solves():
    a, b = regular(N, N), random(N, 2)
    expected = np.linalg.solve(a, b)
    assert_close(gabbro.solve(a, b), expected)
    solver = gabbro.Solver(a)
    a[:] = 0
    assert_close(solver.solve(b), expected)
    assert "out of core" in solver.report.message
    with pytest.raises(gabbro.SingularError):
        gabbro.solve(np.ones((N, N)), np.ones(N))


@pytest.mark.usefixtures("small_device")
def test_tour_of_factorizations():
    a, spd = random(N + 3, N), definite(N, N)
    p, lower, upper = gabbro.lu(a)
    assert_close(p @ lower @ upper, a)
    assert_close(gabbro.cholesky(spd, upper=True), np.linalg.cholesky(spd).T)
    q, r = gabbro.qr(a)
    assert_close(q @ r, a)
    assert_close(q.T @ q, np.eye(N))
