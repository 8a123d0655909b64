# SPDX-License-Identifier: GPL-2.0
"""Compiles perf's advice in place of the original structs, and checks that it tells the truth.

usage: python3 typeflow_advice.py awkward|random COMPILER

Both work on awkward.h and awkward.c in this folder; "random" first writes them.
"""

import json
import random
import re
import sys
from pathlib import Path

from typeflow_data import Binary, Sample, run, write

HEADER = Path("awkward.h")
DEFINITION = r"^(?:typedef struct \w+ \w+;\n)?struct {0} {{\n.*?^}}[^\n]*;$"
TYPEDEF = r"^typedef struct {{\n(?:\t[^\n]*\n)*}} {0};$"
SEED, STRUCTS = 6, 80


def expect(truth, *why):
    if not truth:
        raise SystemExit("\n".join(map(str, why)))


def shape(member, base):
    """What must survive a move: all but the place, and the names that stand for no name."""
    kind = re.sub(r"\(anonymous.*?\)", "", member["type"])
    return (member["name"], re.sub(r" ", "", kind), member.get("bit_size") or member["size"],
            base is not None and (member["offset"] - base) * 8 + member.get("bit_offset", 0),
            [shape(child, member["offset"]) for child in member.get("children", [])
             if not child["name"].startswith("__padding")])


class Build:
    def __init__(self, compiler):
        run(compiler, "-O1", "-g", "-Werror", "-Wno-packed-bitfield-compat",
            "-Wno-attribute-packed-for-bitfield", "-Wno-unknown-warning-option",
            "awkward.c", "-o", "awkward")
        rows = [line.split() for line in run("./awkward").splitlines()]
        self.sizes = {name: (int(size), int(alignment)) for name, size, alignment in rows}
        binary = Binary(Path("awkward"))
        write(Path("perf.data"), [Sample(binary, binary.accesses(f"use_{name}")[0])
                                  for name in self.sizes])
        sections = run("perf", "annotate", "--stdio", "--type-advice",
                       "--data-type=" + ",".join(self.sizes)).split("Advice for '")[1:]
        self.advice = {text.split("'")[0].split()[-1]: text for text in sections}
        export = json.loads(run("perf", "annotate", "--data-type-json=-"))
        self.members = {kind["type"].split()[-1]: kind["members"]
                        for kind in export["dsos"][0]["types"]}
        expect(set(self.advice) == set(self.sizes), "types without samples:",
               set(self.sizes) - set(self.advice))

    def declaration(self, name):
        found = re.search(DEFINITION.format(name), self.advice[name], re.M | re.S)
        return found and found[0]


def apply(build):
    text = HEADER.read_text()
    for name in build.sizes:
        if declaration := build.declaration(name):
            expect(declaration.endswith("\n};"), declaration)
            text, count = re.subn(DEFINITION.format(name) + "|" + TYPEDEF.format(name),
                                  lambda _: declaration, text, flags=re.M | re.S)
            expect(count == 1, f"{name} is not defined once")
    HEADER.write_text(text)


def compare(name, before, after):
    advice = before.advice[name]
    sizes = re.search(r"size: (\d+) bytes before, (\d+) bytes after", advice)
    expect((int(sizes[1]), int(sizes[2])) == (before.sizes[name][0], after.sizes[name][0]),
           advice, "the real size is", after.sizes[name][0])
    shapes = [sorted(shape(member, None) for member in build.members[name])
              for build in (before, after)]
    expect(shapes[0] == shapes[1], advice, *shapes)
    expect(after.sizes[name][1] >= before.sizes[name][1], advice, "it lost its alignment")


def check(compiler):
    original = HEADER.read_text()
    before = Build(compiler)
    apply(before)
    after = Build(compiler)
    HEADER.write_text(original)
    advised = list(filter(before.declaration, before.sizes))
    for name in advised:
        compare(name, before, after)
    return before, after, advised


def check_awkward(compiler):
    before, after, advised = check(compiler)
    expect(advised == list(before.sizes), "advice only for", advised)
    for name in advised:
        expect(name == "aligned" or "to gain from another order: 1.0 " in after.advice[name],
               after.advice[name])
        expect(after.sizes[name][1] == before.sizes[name][1], name, "has another alignment")
    offsets = {member["name"]: member["offset"] for member in after.members["aligned"]}
    expect(offsets["line"] % 64 == offsets["wide"] % 32 == offsets["last"] % 16 == 0, offsets)
    for name in "flexible", "old_flexible":
        expect(after.members[name][-1]["name"] == "data", before.advice[name])


def random_member(dice, name, depth=0):
    kind = dice.choice(["char", "short", "int", "long"])
    bits = {"char": 8, "short": 16, "int": 32, "long": 64}[kind]
    roll = dice.random()
    if roll < 0.25:
        return f"unsigned {kind} {name}:{dice.randint(1, bits)};"
    if roll < 0.45:
        return f"{kind} {name}[{dice.randint(2, 12)}];"
    if roll < 0.5:
        return f"{kind} {name} __attribute__((aligned({dice.choice([16, 32])})));"
    if roll < 0.6 and depth < 2:
        inner = " ".join(random_member(dice, f"{name}_{i}", depth + 1) for i in range(3))
        return f"{dice.choice(['struct', 'union'])} {{ {inner} }} {dice.choice([name, ''])};"
    return f"{kind} {name};"


def check_random(compiler):
    dice = random.Random(SEED)
    header, uses, prints = "", "", ""
    for name in (f"s{number}" for number in range(STRUCTS)):
        members = [random_member(dice, f"{name}_{i}") for i in range(dice.randint(2, 14))]
        for hot in "int first;", "char last;":
            members.insert(dice.randint(0, len(members)), hot)
        body = "".join(f"\t{member}\n" for member in members)
        attribute = dice.choice(["", "", "", " __attribute__((packed))"])
        header += f"struct {name} {{\n{body}}}{attribute};\n"
        uses += f"long use_{name}(struct {name} *p) {{ return p->first + p->last; }}\n"
        prints += f'printf("{name} %zu %zu\\n", sizeof(struct {name}), _Alignof(struct {name}));\n'
    HEADER.write_text(header)
    Path("awkward.c").write_text(
        f'#include <stdio.h>\n#include "{HEADER}"\n{uses}int main(void) {{\n{prints}}}\n')
    _, after, advised = check(compiler)
    expect(len(advised) > STRUCTS / 3, "advice only for", advised)
    for name in advised:
        expect(re.search(r": 1\.0 (before|lines)", after.advice[name]), after.advice[name])


if __name__ == "__main__":
    {"awkward": check_awkward, "random": check_random}[sys.argv[1]](sys.argv[2])
