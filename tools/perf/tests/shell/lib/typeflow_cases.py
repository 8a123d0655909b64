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
    ?CLAIM          an instruction may answer so
Any other answer with a type fails the function, unless it is a scalar variable on the stack.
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
STACK_OPERAND = re.compile(r"\(%r[sb]p\)|\[(sp|x29)")
TYPED = re.compile(r"(.*) \+(?:0x[0-9a-f]+|0)(?: \((.*)\))?$")


@dataclass(frozen=True)
class Answer:
    text: str
    variable: str
    on_stack: bool

    def needs_claim(self):
        typed = TYPED.match(self.text)
        return typed and not (self.on_stack and self.variable[0] != "(" and typed[2] == "no field")

    def is_allowed_by(self, claim):
        """A wildcard or a variable's name does not say which type is right."""
        return (claim not in ("*", "?*") and claim[0] not in "!$" and
                self.satisfies(claim.lstrip("?")))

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
            claims = comment[2].split(", ")
            if not applies(comment[1] or "", command):
                claims = ["?" + claim.lstrip("?") for claim in claims if claim[0] not in "!$"]
            waiting += [(f"{source.name}:{number}", claim) for claim in claims]
        elif waiting and not re.match(r"\s*(/?\*|//|#\w)", line) and \
                (definition := DEFINITION.search(line)):
            yield from ((place, claim, definition[1]) for place, claim in waiting)
            waiting = []


def function_of(symbol):
    return symbol.split(".")[0]


def ask_perf(functions, is_kernel):
    binary = Binary(OUTPUT, is_kernel)
    sampled = [insn for insn in binary.instructions if function_of(insn.function) in functions]
    # The period tells which instruction a row is about.
    write(Path("perf.data"), [Sample(binary, insn.address, period=number)
                              for number, insn in enumerate(sampled, 1)])
    keys = "symoff,typeoff,typevar"
    report = subprocess.check_output(
        ["perf", "report", "--stdio", "-q", "-t", "|", "-s", keys, "-F", f"period,{keys}",
         *(["--vmlinux", OUTPUT.resolve()] if is_kernel else [])], text=True)

    answers = defaultdict(set)
    for row in (line.split("|") for line in report.splitlines() if line.strip()):
        insn = sampled[int(row[0]) - 1]
        answers[function_of(insn.function)].add(
            Answer(row[2].strip(), row[3].strip(), bool(STACK_OPERAND.search(insn.text))))
    return answers


def main(arguments):
    sources = [Path(word) for word in arguments if re.search(r"\.(c|cc|rs)$", word)]
    command = " ".join(Path(word).name for word in arguments if Path(word) not in sources)
    subprocess.run([*arguments, "-o", OUTPUT], check=True)
    claims = [claim for source in sources for claim in read_claims(source, command)]
    answers = ask_perf({function for _, claim, function in claims if claim[0] != "?"},
                       "-DKERNEL" in arguments)

    failures = 0
    allowed = defaultdict(list)
    for place, claim, function in claims:
        allowed[function].append(claim)
        if claim[0] == "?":
            continue
        found = any(answer.satisfies(claim.lstrip("!")) for answer in answers[function])
        if found == claim.startswith("!") or not answers[function]:
            texts = {answer.text for answer in answers[function]} - {"(no memory access)"}
            print(f"FAIL: {place}: {function}: {claim}; it has: {', '.join(sorted(texts))}")
            failures += 1
    for function, found in answers.items():
        for text in {answer.text for answer in found if answer.needs_claim() and
                     not any(map(answer.is_allowed_by, allowed[function]))}:
            print(f"FAIL: {function}: no claim allows {text}")
            failures += 1
    print(f"{len(claims)} claims, {failures} failures with {command}")
    return 1 if failures or not claims else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
