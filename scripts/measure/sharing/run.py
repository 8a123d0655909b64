#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Counts the false and the missed findings of --type-sharing, on programs whose truth is known.

Each case is drawn from the seed, compiled and recorded once; its files stay in FOLDER.
Recording needs two idle cores.
"""

import argparse
import random
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

# What each function of threads.c must give, if anything.
TRUTH = {
    "two_writers": "false", "writer_and_reader": "false", "neighbours": "false",
    "two_processes": "false", "one_counter": "true",
    "own_objects": None, "swap_at_barrier": None, "swap_spinning": None,
    "turns_under_mutex": None, "never_at_once": None,
}
FINDING = re.compile(r"^ *(possible )?(false|true) sharing: .*\b(?:rx|tx|hits)\b", re.M)


@dataclass(frozen=True)
class Case:
    kind: str
    objects: int
    turn_us: int
    gap: int
    work: int
    seed: int
    rate: int
    cpus: bool

    def __str__(self) -> str:
        return f"{self.kind}-{self.objects}obj-{self.turn_us}us-{self.rate}Hz-{self.seed}"


def draw(seed: int, count: int) -> list[Case]:
    rng, kinds = random.Random(seed), list(TRUTH)
    return [Case(kinds[n % len(kinds)], rng.choice([1, 1, 4, 32, 512, 4096]),
                 rng.choice([100, 300, 1000, 3000, 20000]), rng.choice([0, 8, 40]),
                 rng.choice([0, 0, 10, 40]), rng.randrange(10**6),
                 rng.choice([499, 999, 4000, 4000, 10000]), rng.random() < 0.5)
            for n in range(count)]


def record(perf: str, case: Case, program: Path, data: Path) -> None:
    macros = {"KIND": case.kind, "OBJECTS": case.objects, "TURN_US": case.turn_us,
              "GAP": case.gap, "WORK": case.work, "SEED": case.seed}
    subprocess.run(["gcc", "-O2", "-g", "-pthread", *(f"-D{k}={v}" for k, v in macros.items()),
                    Path(__file__).with_name("threads.c"), "-o", program], check=True)
    subprocess.run([perf, "record", "-q", "-N", "-e", "cpu-clock:u", "-F", str(case.rate), "-d",
                    "--user-regs", *["--sample-cpu"] * case.cpus, "-o", data, program], check=True)


def judge(perf: str, case: Case, data: Path) -> str:
    text = subprocess.run([perf, "report", "-i", data, "--type-sharing"], check=True,
                          capture_output=True, text=True).stdout
    found, truth = FINDING.findall(text), TRUTH[case.kind]
    right = [possible for possible, kind in found if kind == truth]
    wrong = [possible for possible, kind in found if kind != truth]
    if "" in wrong:
        return "FALSE and certain"
    if truth and not right:
        return "MISSED, cannot tell" if "cannot tell" in text else "MISSED, not there"
    if truth:
        return "found, certain" if "" in right else "found, possible"
    return "false, but only possible" if wrong else "rightly none"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("perf")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)

    cases, counts = draw(args.seed, args.count), Counter[str]()
    for case in cases:
        program, data = args.folder.resolve() / str(case), args.folder / f"{case}.data"
        if not data.exists():
            record(args.perf, case, program, data)
        verdict = judge(args.perf, case, data)
        counts[verdict] += 1
        print(f"{verdict:26}{case}", flush=True)

    print("", *(f"{count:5}  {verdict}" for verdict, count in sorted(counts.items())), sep="\n")
    missed = sum(count for verdict, count in counts.items() if verdict.startswith("MISSED"))
    contended = sum(bool(TRUTH[case.kind]) for case in cases)
    return int(counts["FALSE and certain"] > 0 or 10 * missed > contended)


if __name__ == "__main__":
    sys.exit(main())
