#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Score the data-type answers of perf binaries, from outside, on programs of the corpus."""

import argparse
import json
import os
import random
import signal
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import census
import perf_data
import report
from verdict import ANSWER, VERDICTS, Layouts, MemberPath, is_covered, read_labels

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
CORPUS = Path(os.environ.get("CORPUS") or CACHE / "type-corpus")

# An answer with a "?", and a wrong one without.
MARKS = ["marked", "silent"]

Scores = dict[str, str | int | float | None]


def with_dwarf(binary: Path) -> Path:
    """A kernel with BTF alone is judged by the one that it was stripped from."""
    return binary.with_name(binary.name.removesuffix("-btf"))


@dataclass
class Draw:
    """Some of a program's memory instructions, and the labels of those that have one."""
    binary: Path
    sites: list[census.Site]
    labels: dict[int, MemberPath]

    @classmethod
    def of(cls, name: str, count: int, seed: int = 1, with_stack: bool = False) -> "Draw":
        binary = (Path(name) if "/" in name else CORPUS / name).resolve()
        if not binary.is_file():
            sys.exit(f"error: there is no program {binary}.")
        labels = read_labels(Path(f"{with_dwarf(binary)}.truth"))
        listed = census.disassemble(binary) if "/" in name else \
            census.list_sites(binary, Path(f"{with_dwarf(binary)}.sites"))
        sites = [site for site in listed
                 if with_stack or site.address in labels or not site.on_stack]
        if not sites:
            sys.exit(f"error: {binary} has no memory instruction to judge.")
        if 0 < count < len(sites):
            sites = random.Random(seed).sample(sites, count)
        return cls(binary, sites, labels)

    def vmlinux(self) -> Path | None:
        return self.binary if self.sites[0].in_kernel() else None

    def layouts(self, answers: list[str]) -> Layouts | None:
        return Layouts(with_dwarf(self.binary), answers) if self.labels else None

    def ask(self, perf: Path, keep: Path | None = None) -> report.Report:
        with tempfile.TemporaryDirectory() as folder:
            data = keep or Path(folder, "perf.data")
            perf_data.write(data, {self.binary: self.sites})
            return report.run(perf, data, report.BY_SITE, self.vmlinux())


def share(part: int, whole: int) -> float | None:
    return round(100 * part / whole, 2) if whole else None


def score(draw: Draw, perf: Path, show: str | None, keep: Path | None) -> Scores:
    result = draw.ask(perf, keep)
    answers = report.answers(result, len(draw.sites))
    layouts = draw.layouts(answers)
    counts: Counter[str] = Counter()
    for site, answer in zip(draw.sites, answers):
        label = draw.labels.get(site.address)
        tags = ["labelled", layouts.verdict(label, answer)] if label and layouts else []
        if tags and ANSWER.match(answer):
            tags += ["marked"] if "?" in answer else ["silent"] if "wrong" in tags else []
        if not site.on_stack:
            tags += ["off stack", "covered" if is_covered(answer, site.text) else "uncovered"]
            tags += ["typed"] if ANSWER.match(answer) else []
        counts.update(tags)
        if show in tags:
            print(f"{site.where}\t{site.text}\tcompiler: {'.'.join(label or '-')}\tperf: {answer}")
    return {"sites": len(draw.sites), "labelled": counts["labelled"],
            **{tag: share(counts[tag], counts["off stack"]) for tag in ("typed", "covered")},
            **{tag: share(counts[tag], counts["labelled"]) for tag in [*VERDICTS, *MARKS]},
            "seconds": round(result.cpu_seconds, 2), "MiB": round(result.peak_mib)}


def print_row(cells: list[str]) -> None:
    print(f"{cells[0]:<20}" + "".join(f"{cell:>9}" for cell in cells[1:]), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("perf", type=Path)
    parser.add_argument("programs", nargs="+", help="names in the corpus, or paths")
    parser.add_argument("--stock", type=Path, help="a perf to score on the same sites")
    parser.add_argument("--sites", type=int, default=0, help="how many to draw; 0: all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", choices=[*VERDICTS, *MARKS, "uncovered"],
                        help="list these sites")
    parser.add_argument("--keep", type=Path, metavar="FILE", help="keep the perf.data here")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)

    perfs = {"typeflow": args.perf} | ({"stock": args.stock} if args.stock else {})
    headed = False
    for name in args.programs:
        draw = Draw.of(name, args.sites, args.seed)
        for which, perf in perfs.items():
            row: Scores = {"program": draw.binary.name, "perf": which}
            row |= score(draw, perf.resolve(), args.show if perf is args.perf else None, args.keep)
            if args.json:
                print(json.dumps(row), flush=True)
                continue
            if not headed:
                print_row(list(row))
                headed = True
            print_row(["-" if cell is None else str(cell) for cell in row.values()])


if __name__ == "__main__":
    main()
