#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Measure the advice itself: follow a finding for each program, test it, and time it."""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
from itertools import product
from math import exp, log, sqrt
from pathlib import Path

RECIPES = Path(__file__).resolve().parent / "recipes"
PROGRAMS = ["reorder", "split", "shrink", "pad", "prefetch",
            "memcached", "ninja", "mawk", "jansson",
            "tinyxml2", "pugixml", "minisat", "qhull",
            "cmark", "jsonc", "libyaml", "expat", "diffutils", "tcc",
            "make", "m4", "jq", "libxml2", "picosat", "grep"]
# Where code lies can change a program's time by a tenth, so each pair of runs has it elsewhere.
PLACEMENTS = [0, 80, 1184, 2416]
RECORD = "record -q -N -e cpu-clock:u -F 2000 --user-regs --call-graph dwarf,1024".split()
FINDING = re.compile(r"^ *([\d.]+)%  (\S+) +(.*?)  ", re.M)


def step(folder: Path, *words: object) -> str:
    name = folder.parent.name
    done = subprocess.run([RECIPES, name, *map(str, words)], cwd=folder, text=True,
                          errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        sys.exit(f"error: the step '{words[0]}' failed in {folder}:\n{done.stdout[-2000:]}")
    return done.stdout


def cpu_seconds(folder: Path, placement: int) -> float:
    step(folder, "use", placement)
    step(folder, "load", "time", "-q", "-f%U %S", "-o", "../seconds")
    return sum(map(float, (folder.parent / "seconds").read_text().split()))


def compare(before: Path, after: Path, pairs: int) -> tuple[float, float]:
    """The geometric mean of after / before, and twice its standard error."""
    logs = []
    for folder, placement in product((before, after), PLACEMENTS):
        step(folder, "place", placement)
    for pair in range(pairs):
        order = (before, after) if pair % 2 else (after, before)
        seconds = {folder: cpu_seconds(folder, PLACEMENTS[pair // 2 % len(PLACEMENTS)])
                   for folder in order}
        logs.append(log(seconds[after] / seconds[before]))
    ratio = exp(statistics.mean(logs))
    return ratio, 2 * ratio * statistics.stdev(logs) / sqrt(pairs)


def measure(perf: Path, folder: Path, pairs: int) -> str:
    before, after, data = folder / "before", folder / "after", folder / "perf.data"
    if not before.exists():
        before.mkdir(parents=True)
        step(before, "fetch")
    step(before, "build")
    step(before, "load", perf, *RECORD, "-o", data, "--")
    advice = subprocess.run([perf, "report", "-i", data, "--type-advice",
                             "--type-patch=../advice.patch"],
                            cwd=before, text=True, check=True, capture_output=True).stdout
    (folder / "advice.txt").write_text(advice)

    shutil.rmtree(after, ignore_errors=True)
    shutil.copytree(before, after, symlinks=True, ignore=shutil.ignore_patterns("out", "socket"))
    followed = step(after, "cure").strip()
    step(after, "build")
    step(after, "check")
    ratio, error = compare(before, after, pairs)

    bounds: dict[str, str] = {}
    for bound, kind, name in FINDING.findall(advice):
        bounds.setdefault(f"{kind} {name}", bound)
    rank = list(bounds).index(followed) + 1 if followed in bounds else "-"
    return (f"{folder.name:<15}{followed:<40}{rank:>5}{bounds.get(followed, '-'):>8}%"
            f"{100 * (1 - ratio):8.1f}% +/-{100 * error:4.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("perf", type=Path)
    parser.add_argument("folder", type=Path, help="where the programs are built")
    parser.add_argument("--pairs", type=int, default=8)
    parser.add_argument("--only", default="", help="the programs to measure")
    args = parser.parse_args()
    os.environ["DEBUGINFOD_URLS"] = ""
    print(f"{'Program':<15}{'Finding':<40}{'Rank':>5}{'At most':>9}{'Saved':>9}")
    for name in filter(re.compile(args.only).search, PROGRAMS):
        print(measure(args.perf.resolve(), args.folder.resolve() / name, args.pairs), flush=True)


if __name__ == "__main__":
    main()
