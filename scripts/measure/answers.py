#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Write a perf binary's answer for every memory instruction, so that diff can compare builds."""

import argparse
from pathlib import Path

import report
from judge import Draw


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("perf", type=Path)
    parser.add_argument("folder", type=Path, help="gets a file for each program")
    parser.add_argument("programs", nargs="+", help="names in the corpus, or paths")
    args = parser.parse_args()

    args.folder.mkdir(parents=True, exist_ok=True)
    for name in args.programs:
        draw = Draw.of(name, 0, with_stack=True)
        answers = report.answers(draw.ask(args.perf.resolve()), len(draw.sites))
        path = args.folder / f"{draw.binary.name}.txt"
        path.write_text("".join(f"{site.where}\t{site.text}\t{answer}\n"
                                for site, answer in zip(draw.sites, answers)))
        print(f"{len(answers)} answers in {path}")


if __name__ == "__main__":
    main()
