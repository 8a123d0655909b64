#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Switch each rule off in turn, and print what it gains and costs on each program."""

import argparse
import re
import tempfile
from collections import Counter
from pathlib import Path

import perf_data
import report
from judge import Draw
from verdict import ANSWER, Layouts

ENGINE = Path(__file__).parents[2] / "tools/perf/util/typeflow"


def count(draw: Draw, answers: list[str], layouts: Layouts | None) -> Counter[str]:
    """Where the compiler gives no labels, any type counts as exact."""
    if not layouts:
        return Counter("exact" for answer in answers if ANSWER.match(answer))
    return Counter(layouts.verdict(draw.labels[site.address], answer)
                   for site, answer in zip(draw.sites, answers))


def ablate(perf: Path, draw: Draw, rules: list[str]) -> Counter[tuple[str, str]]:
    draw.sites = [site for site in draw.sites if not draw.labels or site.address in draw.labels]
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "perf.data")
        perf_data.write(data, {draw.binary: draw.sites})
        answers = {rule: report.answers(report.run(perf, data, report.BY_SITE, draw.vmlinux(),
                                                   f"type_rules_off = {rule}" if rule else ""),
                                        len(draw.sites)) for rule in ["", *rules]}
    layouts = draw.layouts(list(set().union(*answers.values())))
    on = count(draw, answers[""], layouts)
    added = Counter({("sites", ""): len(draw.sites)})
    for rule in rules:
        off = count(draw, answers[rule], layouts)
        for verdict in "exact", "wrong":
            added[rule, verdict] = on[verdict] - off[verdict]
    return added


def cell(added: Counter[tuple[str, str]], row: str) -> str:
    exact, wrong = added[row, "exact"], added[row, "wrong"]
    return f"{exact:+}/{wrong:+}" if exact or wrong else str(added[row, ""] or ".")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("perf", type=Path)
    parser.add_argument("programs", nargs="+", help="names in the corpus, or paths")
    parser.add_argument("--sites", type=int, default=30000, help="how many to draw; 0: all")
    parser.add_argument("--only", default="", metavar="REGEX", help="picks rules by name")
    args = parser.parse_args()

    rules = [name for family in sorted(ENGINE.glob("*/*.c"))
             for name in re.findall(r'{ "([\w-]+)", TF_STAGE', family.read_text())
             if re.search(args.only, name)]
    columns = {Path(name).name: ablate(args.perf.resolve(), Draw.of(name, args.sites), rules)
               for name in args.programs}
    total: Counter[tuple[str, str]] = Counter()
    for added in columns.values():
        total.update(added)
    columns["all"] = total
    print("What each rule adds: exact answers / wrong answers")
    print(f"{'':<22}" + "".join(f"{name:>14}" for name in columns))
    for row in ["sites", *rules]:
        print(f"{row:<22}" + "".join(f"{cell(added, row):>14}" for added in columns.values()))


if __name__ == "__main__":
    main()
