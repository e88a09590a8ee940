"""docs/batched-speed.svg: the speed of four batched routines against the order, on logarithmic axes."""

import math
from dataclasses import dataclass
from html import escape
from pathlib import Path

from batched_tables import ORDERS_FILE, Case, batched_results, case_of, targets
from tables import Result

# The H100's measured limits: bytes a second when copying and when reading, and FP64 operations a second.
COPY_RATE, READ_RATE, FLOP_RATE = 3.04e12, 3.13e12, 57.3e12
BARRIER_SECONDS = 1.13e-6

WIDTH, HEIGHT = 380, 250
LEFT, TOP, GAP = 62, 84, 66
HIGHEST_ORDER, DECADES = 1024, 5
COLOURS = {"Gabbro": "#0b62c4", "cuBLAS or cuSOLVER": "#d9730d", "MAGMA": "#1a8a4a", "The hardware's limit": "#777"}

Points = list[tuple[int, float]]


@dataclass(frozen=True)
class Routine:
    kind: str
    title: str
    flops: tuple[float, int]  # A factor, and a power of the order.
    passes: int  # Over a whole matrix.
    byte_rate: float = COPY_RATE

    def operations(self, case: Case) -> float:
        return float(case.problems * self.flops[0] * case.order ** self.flops[1])

    def speed(self, case: Case, milliseconds: float) -> tuple[int, float]:
        return case.order, self.operations(case) / milliseconds / 1e6

    def limit(self, case: Case) -> tuple[int, float]:
        moved = case.problems * self.passes * 8 * case.order**2
        return self.speed(case, 1e3 * max(moved / self.byte_rate, self.operations(case) / FLOP_RATE, BARRIER_SECONDS))


ROUTINES = [
    Routine("dgetrf-batched", "LU (getrf)", (2 / 3, 3), 2),
    Routine("dgetrs-batched", "LU's solve for one vector (getrs)", (2, 2), 1, READ_RATE),
    Routine("dpotrf-batched", "Cholesky (potrf)", (1 / 3, 3), 1),
    Routine("dgeqrf-batched", "QR (geqrf)", (4 / 3, 3), 2),
]


def x_of(order: float) -> float:
    return WIDTH * math.log(order) / math.log(HIGHEST_ORDER)


def y_of(gigaflops: float) -> float:
    return HEIGHT * (1 - min(max(math.log10(gigaflops), 0), DECADES) / DECADES)


def text(x: float, y: float, words: str, anchor: str = "middle", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{style}>{escape(words)}</text>'


def curve(points: Points, series: str) -> str:
    path = " ".join(f"{x_of(order):.1f},{y_of(speed):.1f}" for order, speed in sorted(points))
    dashes = ' stroke-dasharray="5 4"' if series == "The hardware's limit" else ""
    return f'<polyline points="{path}" fill="none" stroke="{COLOURS[series]}" stroke-width="1.8"{dashes}/>'


def axes(title: str) -> list[str]:
    parts = [text(WIDTH / 2, -8, title, style=' font-weight="bold"'), text(WIDTH / 2, HEIGHT + 32, "Order")]
    for order in (2**power for power in range(11)):
        parts += [
            f'<path d="M{x_of(order):.1f} 0V{HEIGHT}" stroke="#ddd"/>',
            text(x_of(order), HEIGHT + 16, str(order)),
        ]
    for speed in (10**power for power in range(DECADES + 1)):
        parts += [
            f'<path d="M0 {y_of(speed):.1f}H{WIDTH}" stroke="#ddd"/>',
            text(-6, y_of(speed) + 4, f"{speed:,}", "end"),
        ]
    return parts


def panel(routine: Routine, results: list[Result]) -> list[str]:
    parts = axes(routine.title)
    own = [(case_of(result), result) for result in results if case_of(result).kind == routine.kind]
    limit = [routine.limit(case) for case, _ in own]
    ours = [routine.speed(case, result["time"]) for case, result in own if result["correct"] is True]
    peers = [routine.speed(case, result["peer_time"]) for case, result in own if result["peer_time"]]
    for points, series in ((limit, "The hardware's limit"), (peers, "cuBLAS or cuSOLVER"), (ours, "Gabbro")):
        if points:
            parts.append(curve(points, series))
    for row in targets().values():
        if row["peer"] == "MAGMA" and case_of(row).kind == routine.kind:
            order, speed = routine.speed(case_of(row), float(row["peer_time"]))
            parts.append(f'<circle cx="{x_of(order):.1f}" cy="{y_of(speed):.1f}" r="3.5" fill="{COLOURS["MAGMA"]}"/>')
    if not ours:
        parts.append(text(WIDTH / 2, HEIGHT - 20, "Gabbro is unmeasured"))
    return parts


def plot(folder: Path) -> str:
    results = batched_results(folder / ORDERS_FILE)
    width, height = 2 * (LEFT + WIDTH) + 24, TOP + 2 * HEIGHT + GAP + 44
    title = "GFLOP/s in double precision" + (f", {results[0]['device']}" if results else "")
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="12">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        text(width / 2, 22, title, style=' font-size="16"'),
    ]
    for position, (series, colour) in enumerate(COLOURS.items()):
        x = 130 + 175 * position
        parts += [f'<rect x="{x}" y="38" width="16" height="6" fill="{colour}"/>', text(x + 22, 45, series, "start")]
    for position, routine in enumerate(ROUTINES):
        x, y = LEFT + position % 2 * (LEFT + WIDTH), TOP + position // 2 * (HEIGHT + GAP)
        parts += [f'<g transform="translate({x} {y})">', *panel(routine, results), "</g>"]
    return "\n".join([*parts, "</svg>", ""])
