"""The batched tables of docs/performance.md. Each comes from a results file of its own."""

import csv
import re
import statistics
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tables import Column, Result, device_of, our_time, read_results, shown, speedup, table, timed

PLOT = "batched-speed.svg"
ORDERS_FILE = "h100-orders.jsonl"
NAME = re.compile(r"([sdcz](?!syev)[a-z]+(?:-v?batched|-and-solves))/(\d+)x(?:1\.\.)?(\d+)")


class Case(NamedTuple):
    kind: str
    problems: int
    order: int


def is_batched(result: Result) -> bool:
    return NAME.fullmatch(result["case"]) is not None


def case_of(result: Result) -> Case:
    kind, problems, order = NAME.findall(result["case"])[0]
    return Case(kind, int(problems), int(order))


def batched_results(path: Path) -> list[Result]:
    return [result for result in read_results(path) if is_batched(result)] if path.exists() else []


def targets() -> dict[str, Result]:
    """By case: the fastest library known on an H100, its time, the floor and the target, in ms."""
    with (Path(__file__).resolve().parent / "batched" / "targets.tsv").open(encoding="utf-8") as rows:
        return {row["case"]: row for row in csv.DictReader(rows, delimiter="\t")}


def grouped(results: list[Result], key: Callable[[Case], tuple[str, int]]) -> list[list[Result]]:
    groups: dict[tuple[str, int], list[Result]] = {}
    for result in results:
        groups.setdefault(key(case_of(result)), []).append(result)
    return list(groups.values())


def ratio(result: Result) -> float:
    return float(result["peer_time"] / result["time"])


def compared(result: Result) -> bool:
    return result["correct"] is True and bool(result["peer_time"])


BESIDE_PEER: list[Column] = [
    ("Case", lambda result: f"`{result['case']}`"),
    ("Gabbro", our_time),
    ("Peer", shown("peer")),
    ("Its time", timed("peer_time")),
    ("Speed-up", speedup),
]


def plain_table(results: list[Result]) -> list[str]:
    return [table(results, BESIDE_PEER)]


def target_table(results: list[Result]) -> list[str]:
    known = targets()

    def cell(show: Callable[[Result, Result], str]) -> Callable[[Result], str]:
        return lambda result: show(result, known[result["case"]]) if result["case"] in known else "-"

    def over_best(result: Result, row: Result) -> str:
        return speedup({**result, "peer_time": float(row["peer_time"])})

    def verdict(result: Result, row: Result) -> str:
        met = result["correct"] is True and result["time"] <= float(row["target"])
        return f"{row['target']} ms" + ("" if met else ", **missed**")

    columns: list[Column] = [
        ("Best known", cell(lambda _, row: f"{row['peer']}, {row['peer_time']} ms")),
        ("Speed-up", cell(over_best)),
        ("Target", cell(verdict)),
        ("Floor", cell(lambda _, row: f"{row['floor']} ms")),
    ]
    note = "The peer ran in the same run. The best known time is from an earlier run on the same model of card."
    return [note, table(results, BESIDE_PEER + columns)]


def order_table(results: list[Result]) -> list[str]:
    def summary(group: list[Result]) -> Result:
        ranked = sorted(filter(compared, group), key=ratio)
        behind = [r for r in ranked if r["time"] > max(1.05 * r["peer_time"], r["peer_time"] + 0.002)]
        return {
            "Case": f"`{case_of(group[0]).kind}`",
            "Orders compared": f"{len(ranked)} of {len(group)}",
            "Median speed-up": f"{statistics.median(map(ratio, ranked)):.2f}" if ranked else None,
            "Lowest": f"{ratio(ranked[0]):.2f}, at order {case_of(ranked[0]).order}" if ranked else None,
            "More than 5% and 2 µs behind": len(behind),
            "Failed": sum(result["correct"] is not True for result in group),
        }

    rows = [summary(group) for group in grouped(results, lambda case: (case.kind, 0))]
    return [table(rows, [(title, shown(title)) for title in rows[0]])]


def count_table(results: list[Result]) -> list[str]:
    def row(group: list[Result]) -> Result:
        cells = {f"{case_of(r).problems:,}": speedup(r) if r["correct"] is True else our_time(r) for r in group}
        return {"Case": f"`{case_of(group[0]).kind}`", "Order": case_of(group[0]).order, **cells}

    titles = ["Case", "Order", *(f"{count:,}" for count in sorted({case_of(result).problems for result in results}))]
    rows = [row(group) for group in grouped(results, lambda case: (case.kind, case.order))]
    return ["The speed-up over the peer, by the number of problems.", table(rows, [(t, shown(t)) for t in titles])]


TABLES: list[tuple[str, str, Callable[[list[Result]], list[str]]]] = [
    ("Targets", "h100.jsonl", target_table),
    ("Every order", ORDERS_FILE, order_table),
    ("Few and many problems", "h100-counts.jsonl", count_table),
    ("One factorization and ten solves", "h100-integrator.jsonl", plain_table),
    ("On the CPU", "cpu-batched.jsonl", plain_table),
]


def section(folder: Path) -> list[str]:
    blocks = ["### Batched routines", f"![Speed against order, beside the peers and the hardware's limit]({PLOT})"]
    for title, name, make in TABLES:
        blocks.append(f"#### {title}")
        if results := batched_results(folder / name):
            blocks += [f"{device_of(results[0])}, from `bench/results/{name}`.", *make(results)]
        else:
            blocks.append(f"Unmeasured: `bench/results/{name}` has no such results.")
    return blocks
