#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Measure one state of the series beside stock perf, and fail if it is worse in anything."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from judge import CORPUS, Draw, score

PROGRAMS = ["lua", "leveldb", "re2"]
# What the new engine must reach, whatever stock perf does.
FLOORS = {"timer: the load that misses": 90, "timer: thread-local data": 50,
          "kernel: module with types": 15}

Figures = dict[str, float]


def run(perf: Path, *args: str | Path) -> str:
    return subprocess.run([perf, *args], check=True, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL, stdin=subprocess.DEVNULL).stdout


def share(perf: Path, among: str, wanted: str, *options: str | Path) -> float:
    """Of the samples in the rows that match one pattern, those whose type matches the other."""
    text = run(perf, "report", "--stdio", "-q", "-t", "|", "-s", "dso,sym,typeoff",
               "-F", "sample,dso,sym,typeoff", *options)
    rows = [row.split("|") for row in text.splitlines() if re.search(among, row)]
    total = sum(int(row[0]) for row in rows)
    return 100 * sum(int(row[0]) for row in rows if re.match(wanted, row[-1])) / max(total, 1)


def measure(perf: Path, timer: Path, draws: list[Draw]) -> Figures:
    kernel = ("-i", CORPUS / "kernel-recording", "--vmlinux", CORPUS / "debian-kernel")
    listing = run(perf, "annotate", "--stdio", "--data-type", "-i", timer)
    figures = {
        "timer: the load that misses": share(perf, " walk", r"struct node \+0 ", "-i", timer),
        "timer: thread-local data": share(perf, " count", r"struct tally \+0x8", "-i", timer),
        "timer: annotate lists the type": 100 * ("'struct node'" in listing),
        "kernel: not unknown": share(perf, "kernel", r"(?!\(unknown)", *kernel),
        "kernel: module with types": share(perf, r"\[xfs", r"[^(]", *kernel,
                                           "--symfs", CORPUS / "symfs"),
    }
    for draw in draws:
        scores = score(draw, perf, None, None)
        for column in ("exact", "wrong"):
            figures[f"{draw.binary.name}: {column}"] = float(scores[column] or 0)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("perf", type=Path)
    parser.add_argument("stock", type=Path)
    parser.add_argument("--part", type=int, default=1, help="part 0 still has perf's own tracker")
    args = parser.parse_args()

    draws = [Draw.of(name, 2000) for name in PROGRAMS]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HOME=scratch, DEBUGINFOD_URLS="")
        program, timer = Path(scratch, "timer"), Path(scratch, "perf.data")
        subprocess.run(["gcc", "-O2", "-g", Path(__file__).with_name("timer.c"), "-o", program],
                       check=True)
        run(args.perf, "record", "-N", "-e", "cpu-clock:u", "-o", timer, program)
        ours, stock = (measure(perf.resolve(), timer, draws) for perf in (args.perf, args.stock))

    print(f"{'Percent':34}{'this':>8}{'stock':>8}")
    worse = []
    for name, figure in ours.items():
        print(f"{name:34}{figure:8.2f}{stock[name]:8.2f}")
        least = max(stock[name], FLOORS.get(name, 0) if args.part else 0)
        if figure > stock[name] if name.endswith("wrong") else figure < least:
            worse.append(name)
    if worse:
        sys.exit(f"error: too poor: {'; '.join(worse)}.")


if __name__ == "__main__":
    main()
