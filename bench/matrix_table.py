"""Solves each matrix of a folder, and prints the table of docs/matrices.md.

python3 bench/matrix_table.py build/bin/gabbro FOLDER [options of gabbro solve]

The folder has NAME.mtx.gz for each row of its INDEX.tsv, whose columns include name, kind and splu_relres.
"""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

KINDS = ("spd", "symmetric-indefinite", "general", "rectangular", "singular")


def processor_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def described(attempt: dict[str, Any]) -> str:
    precond = "" if attempt["precond"] == "none" else "+" + attempt["precond"]
    return f"{attempt['method']}{precond} {attempt['iterations']}"


def cells_of(row: dict[str, str], command: list[str]) -> list[object]:
    before = processor_seconds()
    reply = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    if "attempts" not in reply:
        sys.exit(f"{row['name']}: {reply['message']}")
    return [
        row["name"].split("_from_")[0].removesuffix("_rebannered"),
        row["kind"].removeprefix("symmetric-"),
        reply["rows"] if reply["rows"] == reply["cols"] else f"{reply['rows']} by {reply['cols']}",
        reply["nnz"],
        ", ".join(map(described, reply["attempts"])),
        reply["status"] + (", with a warning" if "warning" in reply else ""),
        f"{reply['residual']:.1e}",
        row["splu_relres"],
        f"{processor_seconds() - before:.2f}",
    ]


def main(program: str, folder: str, *options: str) -> None:
    rows = list(csv.DictReader(Path(folder, "INDEX.tsv").read_text("utf-8").splitlines(), delimiter="\t"))
    print("| Matrix | Kind | Order | Entries | Attempts, with their iterations | Status | Residual | SciPy's | CPU s |")
    print("|---|---|--:|--:|---|---|--:|--:|--:|")
    for kind in KINDS:
        for row in sorted((row for row in rows if row["kind"] == kind), key=lambda row: row["name"].lower()):
            command = [program, "solve", str(Path(folder, row["name"] + ".mtx.gz")), "--json", *options]
            print("|", " | ".join(map(str, cells_of(row, command))), "|", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
