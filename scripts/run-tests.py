#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Run every test, and end with "N passed, N failed".

These are: our suites and shell tests, through `perf test`; perf's own tests of
the code that we hook; the engine's suites again under the sanitizers; and the
tests of these scripts.  $ONLY, a regular expression, picks tests by their names.
With CI=true, a skip that is not in EXPECTED_SKIPS is a failure.
"""

import argparse
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from checkout import TOP

SECONDS_PER_SUITE = 900
# perf's own tests of the code that we hook, with what each must be able to record, if
# anything.  They go by their full names, since others of perf's tests record the whole system.
HOOKED = {
    "Match and link multiple hists": "",
    "Filter hist entries": "",
    "Sort output of hist entries": "",
    "Cumulate child hist entries": "",
    "perf annotate basic tests": "-e task-clock:u",
    "perf c2c tests": "-e task-clock:u",
    "perf data type profiling tests": "-e task-clock:u",
    "perf diff tests": "-e task-clock:u",
    "perf pipe recording and injection test": "-e task-clock:u -g",
    "perf report --hierarchy": "-e task-clock:u",
    "perf script tests": "-e task-clock:u",
}
# What may be skipped in CI, which runs as root and has no PMU.  If a test prints reasons,
# after "Skip: ", each must be the one given here.
EXPECTED_SKIPS = {
    "perf c2c tests": "it needs a PMU that samples memory accesses",
    "perf data type profiling tests": "cannot record memory events on this PMU",
    "perf script tests": "we build perf without Python scripting",
    "typeflow: types beside the disassembly": "this perf has no --code-with-type",  # 6.12
}
SKIP_REASON = re.compile(r"^Skip: (.*)", re.M)
RESULT = re.compile(r"^ *\d+(?:\.\d+)?: (.*?) *: (Ok|Skip|FAILED)", re.M)


@dataclass
class Suite:
    name: str
    command: list[str]


@dataclass
class Outcome:
    suite: Suite
    counts: Counter[str]
    output: str
    seconds: float


def listed_suites(command: list[str], prefix: str = "") -> list[Suite]:
    """The suites of a program that speaks as `perf test` does."""
    listing = subprocess.run([*command, "list"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                             text=True, check=True).stdout
    return [Suite(prefix + name.strip(), [*command, "-vv", "-S", number])
            for number, name in re.findall(r"^ *(\d+): (.*)", listing, re.M)
            if "typeflow" in name.lower() or name.strip() in HOOKED]


def script_suites() -> list[Suite]:
    return [Suite(f"scripts: {path.stem}", [str(path)])
            for path in sorted((TOP / "scripts/tests").glob("*.sh")) if os.access(path, os.X_OK)]


def check_shell_tests() -> None:
    """A shell test that perf would not list, or that we would not pick, must not go unseen."""
    for path in (TOP / "tools/perf/tests/shell").glob("typeflow*.sh"):
        if not os.access(path, os.X_OK) or "typeflow" not in path.read_text().split("\n")[1]:
            sys.exit(f"error: {path.name} must be executable, and its second line must read "
                     "'# typeflow: WHAT IT TESTS'.")


@cache
def is_forbidden(options: str) -> bool:
    """Whether the kernel refuses this user a recording.  perf's tests would fail, not skip."""
    probe = subprocess.run(["perf", "record", "-N", "-o", os.devnull, *options.split(), "true"],
                           stdin=subprocess.DEVNULL, capture_output=True, text=True)
    return bool(probe.returncode) and "perf_event_paranoid" in probe.stderr


def run(suite: Suite) -> Outcome:
    if (options := HOOKED.get(suite.name)) and is_forbidden(options):
        return Outcome(suite, Counter(Skip=1), f"Skip: this user may not record {options}", 0)
    start = time.monotonic()
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        child = subprocess.Popen(suite.command, stdin=subprocess.DEVNULL, stdout=log,
                                 stderr=subprocess.STDOUT, start_new_session=True)
        try:
            child.wait(SECONDS_PER_SUITE)
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            child.wait()
        log.seek(0)
        output = log.read()
    counts = Counter(verdict for _, verdict in RESULT.findall(output))
    # A crash, a leak or a time-out has no line of its own.
    if (child.returncode or not counts) and not counts["FAILED"]:
        counts["FAILED"] = 1
        output += f"\nended with status {child.returncode}\n"
    return Outcome(suite, counts, output, time.monotonic() - start)


def is_expected_skip(outcome: Outcome) -> bool:
    expected = EXPECTED_SKIPS.get(outcome.suite.name)
    return expected is not None and set(SKIP_REASON.findall(outcome.output)) <= {expected}


def run_strictly(suite: Suite) -> Outcome:
    outcome = run(suite)
    if outcome.counts["Skip"] and not is_expected_skip(outcome):
        outcome.counts["FAILED"] += outcome.counts.pop("Skip")
        outcome.output += "\nwith CI=true, this skip is a failure\n"
    return outcome


def summary(counts: Counter[str]) -> str:
    skipped = f", {counts['Skip']} skipped" if counts["Skip"] else ""
    return f"{counts['Ok']} passed, {counts['FAILED']} failed{skipped}"


def report(outcome: Outcome) -> None:
    counts = outcome.counts
    verdict = "FAIL" if counts["FAILED"] else "ok" if counts["Ok"] else "skip"
    print(f"{verdict:4}  {outcome.suite.name} ({summary(counts)}; {outcome.seconds:.1f} s)",
          flush=True)
    if counts["FAILED"] or os.environ.get("V"):
        print("".join(f"      | {line}\n" for line in outcome.output.splitlines()), flush=True)
    else:
        for reason in sorted(set(SKIP_REASON.findall(outcome.output))):
            print(f"      skipped: {reason}", flush=True)


def isolate(build: Path, scratch: str) -> None:
    """Tests see our perf, but not the user's settings, build-id cache or debuginfod servers."""
    for name in ("MAKEFLAGS", "MAKELEVEL", "MFLAGS", "KERNEL_SRC", "ONLY", "SUBJECT", "BODY"):
        os.environ.pop(name, None)
    os.environ.update(PATH=f"{build}:{os.environ['PATH']}", PERF_CONFIG=os.devnull,
                      PERF_BUILDID_DIR=f"{scratch}/buildid", DEBUGINFOD_URLS="",
                      TYPEFLOW_BUILD=str(build))
    # An installed perf has no source beside it, and finds its tests by itself.
    os.chdir(build / "linux/tools/perf" if (build / "linux").exists() else scratch)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--sanitized", type=Path, help="the stand-alone runner of the suites")
    args = parser.parse_args()
    build = args.build.resolve()
    sanitized = args.sanitized and args.sanitized.resolve()
    try:
        only = re.compile(os.environ.get("ONLY", ""), re.I)
    except re.error as error:
        sys.exit(f"error: ONLY is not a regular expression: {error}")

    check_shell_tests()
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        isolate(build, scratch)
        suites = listed_suites([str(build / "perf"), "test"]) + script_suites()
        if sanitized:
            suites += listed_suites([str(sanitized)], "sanitized ")
            # ThreadSanitizer's shadow memory does not fit every random address space.
            suites += listed_suites(["setarch", "-R", str(sanitized.parent / "threads/suites")],
                                    "thread-sanitized ")
        suites = [suite for suite in suites if only.search(suite.name)]
        if not suites:
            sys.exit(f"error: no test matches '{only.pattern}'.")
        with ThreadPoolExecutor(int(os.environ.get("JOBS") or 1)) as pool:
            in_ci = os.environ.get("CI") == "true"
            for outcome in pool.map(run_strictly if in_ci else run, suites):
                report(outcome)
                total += outcome.counts
    print(summary(total))
    return bool(total["FAILED"])


if __name__ == "__main__":
    sys.exit(main())
