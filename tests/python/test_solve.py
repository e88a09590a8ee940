"""Dense systems: one, stacks and lists."""

import pickle

import gabbro
import numpy as np
import pytest
from support import assert_close, random, regular, residual

SHAPES = [
    ((5, 5), (5,)),
    ((5, 5), (5, 2)),
    ((4, 4), (2, 3, 4, 2)),
    ((3, 4, 4), (4,)),
    ((3, 4, 4), (4, 2)),
    ((3, 35, 35), (3, 35, 1)),
    ((2, 1, 3, 3), (4, 3, 6)),
    ((1, 1, 1), (1, 1, 1)),
]


def solved(a, b):
    wide = np.result_type(a, b, np.float64)
    if b.ndim == 1:
        return solved(a, b[:, None])[..., 0]
    return np.linalg.solve(
        a.astype(wide), np.broadcast_to(b, np.broadcast_shapes(a.shape[:-2], b.shape[:-2]) + b.shape[-2:])
    )


@pytest.fixture
def no_fallback(monkeypatch):
    """The solver for one matrix would mend a fault of the batched path, and so hide it."""
    monkeypatch.setattr(gabbro._stacks, "solve_member", lambda *_: pytest.fail("a member did not pass the check"))


@pytest.mark.parametrize("shapes", SHAPES, ids=str)
def test_shapes(lib, shapes, no_fallback):
    a, b = regular(*shapes[0]), random(*shapes[1])
    given = lib.put(a), lib.put(b)
    x = gabbro.solve(*given)
    assert lib.owns(x)
    assert_close(lib.get(x), solved(a, b))
    assert np.array_equal(lib.get(given[0]), a) and np.array_equal(lib.get(given[1]), b)


@pytest.mark.parametrize("check", [True, False])
def test_types(lib, dtype, check, no_fallback):
    for shape in (6, 6), (2, 6, 6), (2, 33, 33):
        a, b = regular(*shape, dtype=dtype), random(*shape[:-1], 2, dtype=dtype)
        x = lib.get(gabbro.solve(lib.put(a), lib.put(b), check=check))
        assert x.dtype == dtype
        assert_close(x, solved(a, b))


def test_views_of_each_library(lib, no_fallback):
    a, b = regular(4, 34, 34), random(4, 34, 4)
    wide = np.repeat(a, 2, axis=2)
    assert_close(
        lib.get(gabbro.solve(lib.put(wide)[::2, :, ::2], lib.put(b)[::2, :, 1::2])), solved(a[::2], b[::2, :, 1::2])
    )


def unaligned(x):
    room = np.zeros(x.nbytes + 1, np.uint8)[1:].view(x.dtype).reshape(x.shape)
    room[...] = x
    return room


def field_of_record(x):
    records = np.zeros(x.shape, [("value", x.dtype), ("other", x.real.dtype)])
    records["value"] = x
    return records["value"]


def read_only(x):
    x = x.copy()
    x.flags.writeable = False
    return x


LAYOUTS = [
    np.asfortranarray,
    lambda x: x.swapaxes(-1, -2).copy().swapaxes(-1, -2),
    lambda x: np.flip(np.flip(x).copy()),
    lambda x: np.repeat(x, 2, axis=-1)[..., ::2],
    lambda x: x.astype(x.dtype.newbyteorder()),
    unaligned,
    field_of_record,
    read_only,
]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("batch", [(), (2, 3)], ids=str)
def test_layouts(layout, batch, no_fallback):
    a, b = regular(*batch, 33, 33, dtype=np.complex128), random(*batch, 33, 5, dtype=np.complex128)
    assert_close(gabbro.solve(layout(a), layout(b)), solved(a, b))
    assert_close(gabbro.svdvals(layout(b)), np.linalg.svd(b, compute_uv=False))
    assert_close(np.matmul(*gabbro.qr(layout(b))), b)


def test_promotion():
    a = np.array([[2, 1], [0, 1]])
    for of_a, of_b, expected in [
        (np.int8, bool, np.float64),
        (np.float16, np.float32, np.float32),
        (np.float32, np.int64, np.float64),
        (np.float64, np.complex64, np.complex128),
    ]:
        x = gabbro.solve(a.astype(of_a), np.ones(2, of_b))
        assert x.dtype == expected and x.tolist() == [0, 1]
    assert gabbro.solve(a.astype(np.float32), [1, 1]).dtype == np.float32
    assert gabbro.solve(a.tolist(), [1j, 1j]).tolist() == [0, 1j]


@pytest.mark.parametrize(
    "shapes", [((0, 0), (0,)), ((3, 3), (3, 0)), ((0, 3, 3), (3, 1)), ((2, 0, 0), (2, 0, 4))], ids=str
)
def test_empty(lib, shapes):
    a, b = regular(*shapes[0]), random(*shapes[1])
    assert tuple(gabbro.solve(lib.put(a), lib.put(b)).shape) == solved(a, b).shape


def test_list_of_different_sizes(lib, no_fallback):
    orders = [3, 1, 40, 4, 0, 35, *[2] * 16, 7]
    a = [1e12 * regular(n, n, seed=k) for k, n in enumerate(orders)]
    b = [random(n, 2, seed=k) if k == 3 else random(n, seed=k) for k, n in enumerate(orders)]
    x = gabbro.solve([lib.put(each) for each in a], [lib.put(each) for each in b])
    assert len(x) == len(a) and all(map(lib.owns, x))
    for k in range(len(a)):
        assert_close(lib.get(x[k]), solved(a[k], b[k]))
    assert gabbro.solve([], []) == []


def spoiled(a, how):
    a = a.copy()
    if how == "zero":
        a[:, 1] = 0
    elif how == "rank":
        a[2] = 0.3 * a[0] + 0.7 * a[1]
    else:
        a[1, 2] = how
    return a


FAULTS = [
    ("zero", gabbro.SingularError),
    ("rank", gabbro.SingularError),
    (np.nan, gabbro.NotFiniteError),
    (np.inf, gabbro.NotFiniteError),
]


@pytest.mark.parametrize(("how", "kind"), FAULTS)
@pytest.mark.parametrize("n", [5, 34])
def test_one_bad_member_raises(lib, how, kind, n):
    a, b = regular(2, 2, n, n), random(n)
    a[1, 0] = spoiled(a[1, 0], how)
    with pytest.raises(kind, match=r"matrix \[1, 0\]") as caught:
        gabbro.solve(lib.put(a), lib.put(b))
    assert caught.value.index == (1, 0)
    with pytest.raises(kind) as caught:
        gabbro.solve(lib.put(a[1, 0]), lib.put(b))
    assert caught.value.index == () and isinstance(caught.value, np.linalg.LinAlgError)


@pytest.mark.parametrize(("how", "kind"), FAULTS)
@pytest.mark.parametrize("alike", [1, 20])
def test_bad_member_of_a_list_raises(how, kind, alike):
    a = [regular(6, 6), *(regular(5, 5, seed=k) for k in range(alike))]
    a[-1] = spoiled(a[-1], how)
    with pytest.raises(kind) as caught:
        gabbro.solve(a, [random(len(each)) for each in a])
    copy = pickle.loads(pickle.dumps(caught.value))
    assert copy.index == (alike,) and str(copy) == str(caught.value)


def test_a_stable_column_does_not_excuse_a_failed_one():
    a, b = 1 / (np.arange(10) + np.arange(1, 11)[:, None]), random(10, 2)
    solver = gabbro.Solver(a)
    solver.solve(b)
    assert solver.report.outcome == "precision_limit"
    b[0, 1] = np.nan
    with pytest.raises(gabbro.NotFiniteError):
        solver.solve(b)


def test_rounding_to_single_precision_loses_no_column(lib):
    solver = gabbro.Solver(lib.put(np.eye(2, dtype="f")))
    assert lib.get(solver.solve(lib.put(np.array([[1, 0], [1e-60, 0]])))).tolist() == [[1, 0], [0, 0]]
    for b in [1e-60, 2e-60], lib.put(np.array([[1, 1e-60], [1, 0]])):
        with pytest.raises(ValueError, match="too small for single"):
            solver.solve(b)


def test_nan_in_b_and_overflow_raise():
    a, b = regular(3, 4, 4), random(3, 4, 2)
    with pytest.raises(gabbro.NotFiniteError):
        gabbro.solve(a * 1e-300, b * 1e300)
    with pytest.raises(gabbro.LinAlgError):
        gabbro.solve(a * 1e300, b * 1e-300)
    b[2, 0, 1] = np.nan
    with pytest.raises(gabbro.NotFiniteError, match=r"\[2\]"):
        gabbro.solve(a, b)


@pytest.mark.parametrize("batch", [(), (3,)], ids=str)
def test_singular_system_with_solutions_is_not_silent(batch):
    for a in np.ones((2, 2)), np.diag([1, 0]), np.array([[1, 2], [2, 4]]), spoiled(regular(40, 40), "rank"):
        with pytest.raises(gabbro.SingularError):
            gabbro.solve(np.broadcast_to(a, batch + a.shape), a.sum(1))
    with pytest.warns(gabbro.LinAlgWarning) as caught:
        x = gabbro.solve(np.broadcast_to(np.diag([1, 1e-20]), (*batch, 2, 2)), [1, 1])
    assert np.allclose(x, [1, 1e20]) and caught[0].filename == __file__


@pytest.mark.parametrize("n", [2, 3, 9])
def test_no_singular_member_passes_the_check(monkeypatch, n):
    doubted = []
    monkeypatch.setattr(gabbro._stacks, "solve_member", lambda *given: doubted.append(given[-1]))
    a = random(300, n, n - 1) @ random(300, n - 1, n)
    gabbro.solve(a, a @ random(300, n, 1))
    assert len(doubted) == 300


def nearly_singular(*shape, dtype):
    """Only the rounding of its elements keeps it from being singular."""
    n = shape[-1]
    wide = np.result_type(dtype, np.float64)
    return (random(*shape[:-1], n - 1, dtype=wide) @ random(*shape[:-2], n - 1, n, dtype=wide)).astype(dtype)


@pytest.mark.parametrize("type", [np.float32, np.complex64])
@pytest.mark.parametrize("batch", [(), (2,)], ids=str)
def test_singular_to_single_precision_is_solved_in_double(lib, type, batch):
    a, b = nearly_singular(*batch, 9, 9, dtype=type), random(*batch, 9, 2, dtype=type)
    with pytest.warns(gabbro.LinAlgWarning, match="solved in double") as caught:
        x = lib.get(gabbro.solve(lib.put(a), lib.put(b)))
    assert x.dtype == type and caught[0].filename == __file__
    assert_close(x, solved(a, b), 10)


def test_solution_in_double_is_judged_as_it_is_returned():
    a, b = nearly_singular(9, 9, dtype=np.complex64), random(9, dtype=np.complex64)
    solver = gabbro.Solver(a)
    for trans, matrix in ("N", a), ("T", a.T), ("H", a.conj().T):
        with pytest.warns(gabbro.LinAlgWarning):
            x = solver.solve(b, trans=trans)
        assert_close(x, solved(matrix, b), 10)
        assert solver.report.outcome == "precision_limit"
        assert solver.report.residual == pytest.approx(residual(matrix.astype(complex), x, b))
    with pytest.raises(gabbro.NotConvergedError):
        solver.solve(b, rtol=1e-5)
    for scaled in (a, b * 1e35), (a * 1e25, b * 1e-30), (np.ones((9, 9), np.float32), b):
        with pytest.raises(gabbro.LinAlgError):
            gabbro.solve(*scaled)


def test_broadcast_matrix_that_cannot_fit_fails_at_once():
    a, b = np.broadcast_to(1.0, (2**24, 2**24)), np.broadcast_to(1.0, 2**24)
    for function in gabbro.solve, gabbro.lstsq:
        with pytest.raises(MemoryError):
            function(a, b)
    hankel = np.lib.stride_tricks.sliding_window_view(random(9), 5)
    assert_close(gabbro.solve(hankel, np.ones(5)), solved(hankel, np.ones(5)))


def test_pivot_growth_in_a_stack_is_mended():
    n = 60
    growing = np.eye(n) - np.tri(n, k=-1)
    growing[:, -1] = 1
    a, x = np.stack([growing, growing.T]), random(2, n, 1)
    assert_close(gabbro.solve(a, a @ x), x, 3000)


def test_extreme_scales_and_zero_sides_pass(no_fallback):
    a, b = regular(4, 8, 8, dtype=np.float32), random(4, 8, 1, dtype=np.float32)
    scales = np.array([1e-25, 0, 1, 1e25], np.float32)[:, None, None]
    for found, expected in zip(gabbro.solve(a, b * scales), solved(a, b) * scales, strict=True):
        assert_close(found, expected)


@pytest.mark.parametrize("batch", [(), (2,)], ids=str)
def test_named_tolerance_is_strict(batch):
    u, _, vh = np.linalg.svd(random(*batch, 20, 20))
    a, b = u * np.logspace(0, -11, 20) @ vh, random(20)
    assert_close(gabbro.solve(a, b), solved(a, b), 1e13)
    with pytest.raises(gabbro.NotConvergedError) as caught:
        gabbro.solve(a, b, rtol=1e-12)
    assert caught.value.report.outcome == "precision_limit"


def test_unchecked_stack_still_reports_a_zero_pivot():
    with pytest.raises(gabbro.SingularError, match=r"\[1\]"):
        gabbro.solve(np.stack([np.eye(2), np.zeros((2, 2))]), [1, 1], check=False)


def test_named_method_reaches_each_member():
    with pytest.raises(gabbro.NotPositiveDefiniteError, match=r"\[1\]"):
        gabbro.solve(np.stack([np.eye(2), -np.eye(2)]), [1, 1], method="cholesky")


EYE = np.eye(3)
MISUSE = [
    (lambda: gabbro.solve(np.ones((3, 2)), np.ones(3)), ValueError, "square. Use lstsq"),
    (lambda: gabbro.solve(np.ones(3), np.ones(3)), ValueError, "must be a matrix"),
    (lambda: gabbro.solve(EYE, np.ones(4)), ValueError, r"b must have \(3,\)"),
    (lambda: gabbro.solve(EYE, 1.0), ValueError, "b must have"),
    (lambda: gabbro.solve(EYE, None), TypeError, "b is None"),
    (lambda: gabbro.solve(None, [1]), TypeError, "a is None"),
    (lambda: gabbro.solve(np.ones((5, 3, 3)), np.ones((5, 3))), ValueError, r"b\[..., None\]"),
    (lambda: gabbro.solve(np.ones((5, 3, 3)), np.ones((4, 3, 1))), ValueError, "do not broadcast"),
    (lambda: gabbro.solve(EYE.astype(str), np.ones(3)), TypeError, "a holds"),
    (lambda: gabbro.solve(EYE, np.ones(3, object)), TypeError, "b holds object"),
    (lambda: gabbro.solve([[1, 2], [3]], [1, 2]), ValueError, "a is no array"),
    (lambda: gabbro.solve(np.ma.masked_equal(EYE, 0), np.ones(3)), TypeError, "masked"),
    (lambda: gabbro.cholesky([np.ma.masked_equal(EYE, 0)] * 2), TypeError, "masked"),
    (lambda: gabbro.solve([EYE, EYE], np.ones(3)), ValueError, "b must be a list"),
    (lambda: gabbro.solve([EYE, EYE], [np.ones(3), np.ones(2)]), ValueError, "position 1"),
    (lambda: gabbro.solve(EYE, np.ones(3), rtol=-1), ValueError, "rtol"),
    (lambda: gabbro.solve(EYE, np.ones(3), maxiter=1.5), TypeError, "maxiter"),
    (lambda: gabbro.solve(EYE, np.ones(3), method="cgg"), ValueError, '^options: "method" is "cgg"'),
    (lambda: gabbro.solve(EYE, np.ones(3), options={"restrat": 3}), ValueError, "restart"),
    (lambda: gabbro.solve(EYE, np.ones(3), device="tpu"), ValueError, "tpu"),
    (lambda: gabbro.solve(EYE, np.ones(3), device=0), TypeError, "device is 0"),
    (lambda: gabbro.solve(EYE, np.ones(3), device="cuda:99"), gabbro.DeviceError, "cuda"),
]


@pytest.mark.parametrize(("call", "kind", "message"), MISUSE)
def test_misuse(call, kind, message):
    with pytest.raises(kind, match=message):
        call()
