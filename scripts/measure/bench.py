#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Measure typeflow's time and peak memory: beside stock perf, and as the input grows."""

import argparse
import re
import subprocess
import sys
from functools import partial
from itertools import product
from operator import attrgetter
from pathlib import Path
from typing import Callable

import census
import perf_data
import report
from judge import CORPUS, Draw
from report import Report

BY_TYPE = ["-s", "type,typeoff"]
VIEWS = ["--type-layout", "--type-sharing", "--type-advice",
         *(f"--data-type-{name}=/dev/null" for name in ("json", "pprof", "html"))]
PYTHON_WORK = """import ast, glob
for name in glob.glob('/usr/lib/python3.11/*.py'):
    ast.unparse(ast.parse(open(name, encoding='latin-1').read()))"""
GROWTH = 10
INSTRUCTIONS_PER_BRANCH = 6

Work = Callable[[Path], Report]


def best(runs: int, *jobs: Callable[[], Report]) -> list[Report]:
    """Each job's fastest run.  They take turns, so that a busy spell costs them alike."""
    rounds = [[job() for job in jobs] for _ in range(runs)]
    return [min(reports, key=attrgetter("seconds")) for reports in zip(*rounds)]


def print_heading(title: str, first: str, second: str, time: str) -> None:
    print(f"\n{title:<38}{first:>19}{second:>19}{time:>9}{'memory':>9}{'by CPU':>9}")


def print_row(name: str, first: Report, second: Report, slower: Report, faster: Report) -> None:
    """Times are elapsed ones.  The last column compares CPU time, summed over all threads."""
    costs = "".join(f"{one.seconds:8.2f} s{one.peak_mib:5.0f} MiB" for one in (first, second))
    print(f"{name:<38}{costs}{slower.seconds / max(faster.seconds, 0.01):8.1f}x"
          f"{second.peak_mib / first.peak_mib:8.2f}x"
          f"{slower.cpu_seconds / max(faster.cpu_seconds, 0.01):8.1f}x", flush=True)


def recording(name: str, options: list[str], tool: str = "report --stdio") -> Work:
    vmlinux = CORPUS / "debian-kernel" if name == "kernel" else None
    return lambda perf: report.run(perf, CORPUS / f"{name}-recording", options, vmlinux, tool=tool)


def compare_views(ours: Path, runs: int, only: re.Pattern[str]) -> None:
    print_heading("kernel-recording, other commands", "-s type,typeoff", "this", "time")
    works = {option: recording("kernel", [option]) for option in VIEWS}
    works["script -F +typeoff"] = recording("kernel", ["-F", "+typeoff"], "script")
    for name, work in works.items():
        if only.search(name):
            plain, view = best(runs, partial(recording("kernel", BY_TYPE), ours),
                               partial(work, ours))
            print_row(name, plain, view, slower=view, faster=plain)


def compare_streams(ours: Path, folder: Path, runs: int, only: re.Pattern[str]) -> None:
    """Neither a pipe nor a compressed file can be read ahead.  These are runs of one workload."""
    print_heading("CPython, other recordings", "a plain file", "this", "time")
    if not only.search("pipe, -z"):
        return
    folder.mkdir(parents=True, exist_ok=True)
    jobs: list[Callable[[], Report]] = []
    for name, options in {"plain": "", "a pipe": "", "-z": "-z"}.items():
        data, piped = folder / f"stream{len(jobs)}.data", name == "a pipe"
        done = subprocess.run([ours, "record", "-q", "-N", "-e", "cpu-clock:u", "-F", "9999",
                               *options.split(), "-o", "-" if piped else data, "--",
                               CORPUS / "cpython", "-S", "-c", PYTHON_WORK],
                              check=True, stdout=subprocess.PIPE, env={"PYTHONHOME": "/usr"})
        if piped:
            data.write_bytes(done.stdout)
        jobs.append(partial(report.run, ours, data, BY_TYPE, piped=piped))
    plain, *others = best(runs, *jobs)
    for name, other in zip(["a pipe", "-z"], others):
        print_row(name, plain, other, slower=other, faster=plain)


def compare(ours: Path, stock: Path, runs: int, only: re.Pattern[str]) -> None:
    print_heading("Work", "stock", "typeflow", "faster")
    for program, key in product(["kernel", "cpython", "ceph"], ["type,typeoff", "sym"]):
        if only.search(name := f"{program}-recording, -s {key}"):
            work = recording(program, ["-s", key])
            old, new = best(runs, partial(work, stock), partial(work, ours))
            print_row(name, old, new, slower=old, faster=new)

    # Stock would take many minutes for every site, so its cost for 50,000 stands in.
    stock_costs: dict[int, Report] = {}
    for name, count, stock_count in (("5,000 sites", 5000, 5000), ("50,000 sites", 50000, 50000),
                                     ("all sites (stock: 50k)", 0, 50000)):
        if only.search(name := f"debian-kernel, {name}"):
            if stock_count not in stock_costs:
                stock_costs[stock_count], = best(runs if stock_count <= 5000 else 1, partial(
                    Draw.of("debian-kernel", stock_count).ask, stock))
            old = stock_costs[stock_count]
            new, = best(runs, partial(Draw.of("debian-kernel", count).ask, ours))
            print_row(name, old, new, slower=old, faster=new)


def unit(tag: str, functions: int, branches: int) -> str:
    """C in which each function has a type of its own, and follows pointers over branches."""
    text = ""
    for name in (f"{tag}_{number}" for number in range(functions)):
        steps = "".join(f"if (p->key > {step}) {{ p->next->value = {step}; p = p->next; }}\n"
                        for step in range(branches))
        text += (f"struct s{name} {{ volatile long key, value; struct s{name} *next; }};\n"
                 f"void f{name}(struct s{name} *p) {{\n{steps}}}\n")
    return text


def library(folder: Path, name: str, units: list[str]) -> Path:
    binary = folder / f"{name}.so"
    if not binary.exists():
        sources = [folder / f"{name}-{number}.c" for number in range(len(units))]
        for source, text in zip(sources, units):
            source.write_text(text)
        subprocess.run(["gcc", "-O1", "-g", "-fPIC", "-shared", *sources, "-o", binary], check=True)
    return binary


def libraries(what: str, count: int) -> list[list[str]]:
    """The units of each library of a program with `count` of `what`."""
    match what:
        case "functions":
            return [[unit("a", count, 2)]]
        case "instructions in a function":
            return [[unit("a", 1, count // INSTRUCTIONS_PER_BRANCH)]]
        case "compile units":
            return [[unit(f"u{number}", 10, 2) for number in range(count)]]
        case "DSOs":
            return [[unit(f"d{number}", 50, 2)] for number in range(count)]
    return [[unit("a", 100, 4)]]


def grown_input(folder: Path, what: str, count: int) -> Path:
    """A perf.data with `count` of `what`, and a sample on every memory instruction."""
    name = f"{what.split()[0]}-{count}"
    data = folder / f"{name}.data"
    if data.exists():
        return data
    binaries = [library(folder, f"{name}-{at}", units)
                for at, units in enumerate(libraries(what, count))]
    sampled = {binary: census.disassemble(binary) for binary in binaries}
    if what == "samples":
        sites = sampled[binaries[0]]
        sampled[binaries[0]] = [sites[at % len(sites)] for at in range(count)]
    perf_data.write(data, sampled)
    return data


def scale(ours: Path, folder: Path, runs: int, only: re.Pattern[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    print_heading("Growth", "input", f"{GROWTH} times that", "time")
    for what, count in (("samples", 100000), ("functions", 1000),
                        ("instructions in a function", 3000), ("compile units", 100), ("DSOs", 20)):
        if only.search(name := f"{count:,} {what}"):
            small, large = best(runs, *(
                partial(report.run, ours, grown_input(folder, what, size), BY_TYPE)
                for size in (count, count * GROWTH)))
            if "(value)" not in large.text:
                sys.exit(f"error: {ours} found no types at {GROWTH} times {name}.")
            print_row(name, small, large, slower=large, faster=small)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("perf", type=Path)
    parser.add_argument("stock", type=Path)
    parser.add_argument("folder", type=Path, help="where the generated programs are kept")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", help="the rows to measure")
    args = parser.parse_args()
    only = re.compile(args.only)
    compare(args.perf.resolve(), args.stock.resolve(), args.runs, only)
    compare_views(args.perf.resolve(), args.runs, only)
    compare_streams(args.perf.resolve(), args.folder.resolve(), args.runs, only)
    scale(args.perf.resolve(), args.folder.resolve(), args.runs, only)


if __name__ == "__main__":
    main()
