# SPDX-License-Identifier: GPL-2.0
"""Builds fixtures, samples every instruction, and checks the answers that their comments name.

usage: python3 typeflow_cases.py [--rules FILE] COMPILER ARGUMENT...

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
the command must hold the first word and not the second; "gcc>=16" counts as such a word.
A build with -DGUESSES expects the answers that only guesses give, and one with -DBTF has
that in place of its DWARF.

Claims do not say which instruction gives which answer.  clang's line table does: where it
puts an access on the name of a claimed member, a sure answer must have that member.

With --rules, FILE lists rules.  Each is switched off in turn, and taken out of the list if
a case then fails.
"""

import os
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from typeflow_data import Binary, Sample, write

OUTPUT = Path("cases.out")
COMMENT = re.compile(r"(?:/\*|//) => (?:\[(.*?)\] )?(.*?)(?: \*/)?$")
DEFINITION = re.compile(r"\b(?!__)(\w+)\(")
STACK_OPERAND = re.compile(r"\(%r[sb]p\)|\[(sp|x29)")
MEMBER_AT_COLUMN = re.compile(r"(?:(?<=->)|(?<=\.))([A-Za-z_]\w*)\b(?!\()")
PAIR = re.compile(r"^(ldp|stp) |%[xyz]mm|\bq\d")
TYPED = re.compile(r"(.*) \+(?:0x[0-9a-f]+|0)(?: \((.*)\))?$")


@dataclass(frozen=True)
class Answer:
    text: str
    variable: str
    on_stack: bool
    written: str

    def contradicts_source(self, claims):
        typed = TYPED.match(self.text)
        return typed and not self.text.endswith("?)") and \
            any(self.written in claim.split(".")[1:] for claim in claims) and \
            self.written not in re.findall(r"\w+", typed[2] or "")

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


def version_words(compiler):
    family = re.search("clang|gcc", compiler)
    if not family:
        return ""
    major = int(subprocess.check_output([compiler, "-dumpversion"], text=True).split(".")[0])
    return " ".join(f"{family[0]}>={version}" for version in range(10, major + 1))


def function_of(symbol):
    return symbol.split(".")[0]


@lru_cache(maxsize=None)
def lines_of(path):
    return Path(path).read_text().splitlines() if Path(path).is_file() else []


def member_written_at(place):
    """The member that the source names at FILE:LINE:COLUMN, or an empty string."""
    parts = re.fullmatch(r"(.*):(\d+):(\d+)", place)
    lines = lines_of(parts[1])[int(parts[2]) - 1:] if parts else []
    found = parts and lines and MEMBER_AT_COLUMN.match(lines[0], int(parts[3]) - 1)
    return found[1] if found else ""


class Build:
    """A binary with a sample on each instruction of the functions that have claims."""

    def __init__(self, arguments):
        sources = [Path(word) for word in arguments if re.search(r"\.(c|cc|rs)$", word)]
        self.command = " ".join(Path(word).name for word in arguments if Path(word) not in sources)
        words = f"{self.command} {version_words(arguments[0])}"
        self.claims = [claim for source in sources for claim in read_claims(source, words)]
        subprocess.run([*arguments, "-o", OUTPUT], check=True)
        if "-DBTF" in arguments:
            subprocess.run(f"pahole --btf_encode_detached=types {OUTPUT} && objcopy --strip-debug "
                           f"--add-section .BTF=types {OUTPUT}", shell=True, check=True)

        binary = Binary(OUTPUT, "-DKERNEL" in arguments)
        functions = {function for _, claim, function in self.claims if claim[0] != "?"}
        self.options = ["--vmlinux", OUTPUT.resolve()] if binary.kernel else []
        self.sampled = [insn for insn in binary.instructions
                        if function_of(insn.function) in functions]
        self.written = [""] * len(self.sampled)
        if "clang" in arguments[0]:
            places = subprocess.check_output(
                ["llvm-symbolizer", "--no-inlines", "--functions=none", "-e", OUTPUT], text=True,
                input="".join(f"{insn.address:#x}\n" for insn in self.sampled))
            self.written = [member_written_at(place) for place in places.splitlines() if place]
        # The period tells which instruction a row is about.
        write(Path("perf.data"), [Sample(binary, insn.address, period=number)
                                  for number, insn in enumerate(self.sampled, 1)])

    def ask_perf(self, rules_off):
        keys = "symoff,typeoff,typevar"
        Path("config").write_text(f"[annotate]\ntype_rules_off = {rules_off}\n")
        report = subprocess.check_output(
            ["perf", "report", "--stdio", "-q", "-t", "|", "-s", keys, "-F", f"period,{keys}",
             *self.options], text=True, env={**os.environ, "PERF_CONFIG": "config"})

        answers = defaultdict(set)
        for row in (line.split("|") for line in report.splitlines() if line.strip()):
            insn, written = self.sampled[int(row[0]) - 1], self.written[int(row[0]) - 1]
            on_stack = bool(STACK_OPERAND.search(insn.text))
            # A pair has the place of either member, and a vptr that of the member behind it.
            if on_stack or PAIR.search(insn.text) or "_vptr" in row[2]:
                written = ""
            answers[function_of(insn.function)].add(
                Answer(row[2].strip(), row[3].strip(), on_stack, written))
        return answers

    def failures(self, answers):
        allowed = defaultdict(list)
        for place, claim, function in self.claims:
            allowed[function].append(claim)
            if claim[0] == "?":
                continue
            found = any(answer.satisfies(claim.lstrip("!")) for answer in answers[function])
            if found == claim.startswith("!") or not answers[function]:
                texts = {answer.text for answer in answers[function]} - {"(no memory access)"}
                yield f"{place}: {function}: {claim}; it has: {', '.join(sorted(texts))}"
        for function, given in answers.items():
            for answer in given:
                if answer.needs_claim() and not any(map(answer.is_allowed_by, allowed[function])):
                    yield f"{function}: no claim allows {answer.text}"
                elif answer.contradicts_source(allowed[function]):
                    yield f"{function}: the source has {answer.written} for {answer.text}"


def main(arguments):
    rules = Path(arguments[1]) if arguments[0] == "--rules" else None
    build = Build(arguments[2:] if rules else arguments)
    failures = sorted(set(build.failures(build.ask_perf(""))))
    for failure in failures:
        print(f"FAIL: {failure}")
    print(f"{len(build.claims)} claims, {len(failures)} failures with {build.command}")
    if rules and not failures:
        rules.write_text("".join(f"{rule}\n" for rule in rules.read_text().split()
                                 if not any(build.failures(build.ask_perf(rule)))))
    return 1 if failures or not build.claims else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
