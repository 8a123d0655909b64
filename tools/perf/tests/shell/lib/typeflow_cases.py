# SPDX-License-Identifier: GPL-2.0
"""Builds fixtures, samples every instruction, and checks the answers that their comments name.

usage: python3 typeflow_cases.py COMPILER ARGUMENT...

A comment "=> CLAIM, CLAIM..." is about the function after it.  A claim holds if
some instruction of that function, or of a clone or a part of it, answers so:
    task.run.next   that type, whatever its qualifiers, with a path that starts so;
                    indices, base classes and a trailing "?" are ignored
    *.next          any type, with a path that ends so
    *               any type
    (GOT)           that class
    $jiffies        that variable, whatever its qualifiers
    /REGEX/         any answer that matches, as typeoff prints it
    !CLAIM          no instruction answers so
Words in brackets before the claims limit a comment to some builds: with "[clang !-O0]",
the command must hold the first word and not the second.
"""

import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from typeflow_data import Binary, Sample, write

OUTPUT = Path("cases.out")
COMMENT = re.compile(r"(?:/\*|//) => (?:\[(.*?)\] )?(.*?)(?: \*/)?$")
DEFINITION = re.compile(r"\b(?!__)(\w+)\(")
TYPED = re.compile(r"(.*) \+(?:0x[0-9a-f]+|0)(?: \((.*)\))?$")


@dataclass(frozen=True)
class Answer:
    text: str
    variable: str

    def satisfies(self, claim):
        if claim[0] == "$":
            return self.variable.split("::")[-1] == claim[1:]
        if claim[0] == "/":
            return bool(re.search(claim[1:-1], self.text))
        if not (typed := TYPED.match(self.text)):
            return self.text == claim

        owner, *members = claim.split(".")
        path = re.sub(r"\[\d*\]|\w+::|:\d+|\?$", "", without_arguments(typed[2] or "")).split(".")
        if owner == "*":
            return not members or path[-len(members):] == members
        return bool(re.search(rf"(^| |::){re.escape(owner)}$", without_arguments(typed[1]))) and \
            path[:len(members)] == members


def without_arguments(name):
    while (shorter := re.sub(r"<[^<>]*>", "", name)) != name:
        name = shorter
    return name


def applies(conditions, command):
    return all((word.lstrip("!") in command) != word.startswith("!") for word in conditions.split())


def read_claims(source, command):
    """Each claim, with its place and its function."""
    waiting = []
    for number, line in enumerate(source.read_text().splitlines(), 1):
        if comment := COMMENT.search(line):
            if applies(comment[1] or "", command):
                waiting += [(f"{source.name}:{number}", c) for c in comment[2].split(", ")]
        elif waiting and not re.match(r"\s*(/?\*|//|#\w)", line) and \
                (definition := DEFINITION.search(line)):
            yield from ((place, claim, definition[1]) for place, claim in waiting)
            waiting = []


def function_of(symbol):
    return symbol.split(".")[0]


def ask_perf(functions, is_kernel):
    binary = Binary(OUTPUT, is_kernel)
    write(Path("perf.data"), [Sample(binary, insn.address) for insn in binary.instructions
                              if function_of(insn.function) in functions])
    keys = "sym,typeoff,typevar"
    report = subprocess.check_output(
        ["perf", "report", "--stdio", "-q", "-t", "|", "-s", keys, "-F", f"sample,{keys}",
         *(["--vmlinux", OUTPUT.resolve()] if is_kernel else [])], text=True)

    answers = defaultdict(set)
    for row in (line.split("|") for line in report.splitlines() if line.strip()):
        answers[function_of(row[1].split()[-1])].add(Answer(row[2].strip(), row[3].strip()))
    return answers


def main(arguments):
    sources = [Path(word) for word in arguments if re.search(r"\.(c|cc|rs)$", word)]
    command = " ".join(Path(word).name for word in arguments if Path(word) not in sources)
    subprocess.run([*arguments, "-o", OUTPUT], check=True)
    claims = [claim for source in sources for claim in read_claims(source, command)]
    answers = ask_perf({function for _, _, function in claims}, "-DKERNEL" in arguments)

    failures = 0
    for place, claim, function in claims:
        found = any(answer.satisfies(claim.lstrip("!")) for answer in answers[function])
        if found == claim.startswith("!") or not answers[function]:
            texts = {answer.text for answer in answers[function]} - {"(no memory access)"}
            print(f"FAIL: {place}: {function}: {claim}; it has: {', '.join(sorted(texts))}")
            failures += 1
    print(f"{len(claims) - failures} of {len(claims)} claims hold with {command}")
    return 1 if failures or not claims else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
