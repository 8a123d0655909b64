# SPDX-License-Identifier: GPL-2.0
"""Run `perf report` from a cold start, and measure what it costs."""

import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

SEPARATOR = "\x01"
# One row for each site: its number, its address and its answer.
BY_SITE = ["-s", "symoff,typeoff", "-F", "period,symoff,typeoff", "-t", SEPARATOR,
           "-w", "10,20,3000"]


@dataclass
class Report:
    text: str
    seconds: float
    cpu_seconds: float
    peak_mib: float


def run(perf: Path, data: Path, options: list[str], vmlinux: Path | None = None,
        setting: str = "", tool: str = "report --stdio", piped: bool = False) -> Report:
    """perf gets an empty home, so no cache, and no setting but this one of [annotate]."""
    with tempfile.TemporaryDirectory() as home:
        Path(home, ".perfconfig").write_text(f"[annotate]\n{setting}\n")
        # A child's peak memory starts at its parent's, so the parent must be small.
        command = ["time", "-f%e %U %S %M", "-o", f"{home}/cost", str(perf), *tool.split(), "-f",
                   "-i", "-" if piped else str(data), *options,
                   *([f"--vmlinux={vmlinux}"] if vmlinux else [])]
        environment = {**os.environ, "HOME": home, "XDG_CACHE_HOME": home, "DEBUGINFOD_URLS": ""}
        done = subprocess.run(command, env=environment, capture_output=True,
                              input=data.read_bytes() if piped else b"")
        if done.returncode:
            sys.exit(f"error: {perf} ended with {done.returncode} on {data}:\n" +
                     done.stderr[-600:].decode(errors="replace"))
        elapsed, user, system, kib = map(float, Path(home, "cost").read_text().split())
    return Report(done.stdout.decode(errors="replace"), elapsed, user + system, kib / 1024)


def answers(report: Report, count: int) -> list[str]:
    """What a report BY_SITE says of each site."""
    rows = (line.split(SEPARATOR) for line in report.text.splitlines())
    found = {int(row[0]): row[2].strip() for row in rows
             if len(row) == 3 and row[0].strip().isdigit()}
    return [found.get(number, "(unknown)") for number in range(1, count + 1)]
