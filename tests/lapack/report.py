"""Reads what libgabbro_lapack reports when a process ends."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

FATES = ("computed", "trivial", "forwarded", "returned", "declined", "failed")


@dataclass
class Report:
    routines: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    devices: Counter[str] = field(default_factory=Counter)
    failure: str = ""

    def total(self, fate: str) -> int:
        return sum(counts[fate] for counts in self.routines.values())


def read_report(text: str) -> Report:
    """Adds up the reports of all the processes that wrote to the text."""
    report = Report()
    for line in text.splitlines():
        if row := re.fullmatch(rf"([sdcz]\w+)((?: +\d+){{{len(FATES)}}})", line):
            report.routines[row[1]].update(dict(zip(FATES, map(int, row[2].split()), strict=True)))
        elif device := re.match(r"gabbro_lapack: (\d+) calls ran on (\S+)", line):
            report.devices[device[2]] += int(device[1])
        elif failure := re.match(r"gabbro_lapack: first failure: (.*)", line):
            report.failure = failure[1]
    return report
