# SPDX-License-Identifier: GPL-2.0
"""Compare perf's answer for an instruction with the compiler's label for it."""

import re
import struct
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

VERDICTS = ["exact", "inner", "place", "scalar", "wrong", "unknown"]
ANSWER = re.compile(r"([^(].*) \+(0x[0-9a-f]+|0) \((.*)\)$")
CLASS = re.compile(r"\((stack canary|constant|GOT|jump table|patched code)\)")
# Data that has no type by nature is reached through %rip, a segment, an address or an index.
MAY_HAVE_CLASS = re.compile(r"%rip|%[fg]s:|,[48]\)|-0x[0-9a-f]{8}\(|\[x")
UNNAMED = re.compile(r"$|\(anonymous |.*\.\.\.")

MemberPath = tuple[str, ...]


def without_groups(text: str) -> str:
    for left, right in ("<", ">"), ("[", "]"), ("(", ")"):
        group = re.compile(f"\\{left}[^\\{left}\\{right}]*\\{right}")
        while group.search(text):
            text = group.sub("", text)
    return text


def member_path(text: str) -> MemberPath:
    """`a[2].Base::b:3` gives ('a', 'b').  Anonymous members and base classes drop out."""
    text = re.sub(r"_vptr[.$]\w*", "_vptr", without_groups(text))
    parts = (re.sub(r".*::|:\d+$", "", part.strip(" ?"))
             for part in re.sub(r"\bD\.\d+", "", text).split("."))
    return tuple(part for part in parts if re.fullmatch(r"[A-Za-z_]\w*", part))


def bare_name(type_name: str) -> str:
    """`const struct ns::box<a::b>[4]` gives `box<a::b>`, as DW_AT_name spells it."""
    name = re.sub(r"^((const|volatile|struct|union|class|enum) )+|( ?\[\d*\])+$", "", type_name)
    depth = cut = 0
    for at, char in enumerate(name):
        depth += (char in "<(") - (char in ">)")
        if not depth and name[at:at + 2] == "::":
            cut = at + 2
    return name[cut:]


def read_labels(path: Path) -> dict[int, MemberPath]:
    """By address, the member that the compiler says the instruction accesses."""
    blob, at, labels = path.read_bytes() if path.exists() else b"", 0, {}
    while at < len(blob):
        end = blob.index(0, at + 8)
        expression = blob[at + 8:end].decode("latin-1").rsplit("|", 2)[0]
        expression = without_groups(expression.replace("->", "@"))
        members = member_path(expression.rpartition("@")[2] if "@" in expression else
                              re.sub(r"^(D\.\d+|[^.]*)", "", expression))
        if members and not expression.startswith("*"):
            labels[struct.unpack_from("<Q", blob, at)[0]] = members
        at = end + 1
    return labels


def is_covered(answer: str, instruction: str) -> bool:
    return bool(ANSWER.match(answer) or CLASS.match(answer) and MAY_HAVE_CLASS.search(instruction))


def contains(path: MemberPath, label: MemberPath) -> bool:
    return any(path[at:at + len(label)] == label for at in range(len(path)))


def continues(path: MemberPath, label: MemberPath) -> bool:
    return any(label[-count:] == path[:count] for count in range(1, len(label)))


class Layouts:
    """What the DWARF holds at each type and offset that an answer names.

    members.c reads it, and shares no code with the engine that is on trial.
    """

    def __init__(self, binary: Path, answers: list[str]) -> None:
        self.paths: dict[tuple[str, int], set[MemberPath]] = defaultdict(set)
        self.embedded: set[tuple[str, ...]] = set()
        self.raw: set[tuple[str, int]] = set()
        asked = {f"{bare_name(parsed[1])}\t{int(parsed[2], 0)}\n"
                 for parsed in map(ANSWER.match, answers) if parsed and bare_name(parsed[1])}
        with tempfile.TemporaryDirectory() as folder:
            tool = f"{folder}/members"
            subprocess.run(["cc", "-O2", Path(__file__).with_name("members.c"), "-o", tool, "-ldw"],
                           check=True)
            lines = subprocess.run([tool, binary], input="".join(asked), check=True,
                                   stdout=subprocess.PIPE, text=True).stdout.splitlines()
        for kind, *row in (line.split("\t") for line in lines):
            if kind == "P" and len(row) == 3:
                self.paths[row[0], int(row[1])].add(member_path(row[2]))
            elif kind == "M":
                self.embedded.add(tuple(row))
            elif kind == "B":
                self.raw.add((row[0], int(row[1])))

    def verdict(self, label: MemberPath, answer: str) -> str:
        if not (parsed := ANSWER.match(answer)):
            return "unknown"
        name, offset, printed = bare_name(parsed[1]), int(parsed[2], 0), member_path(parsed[3])
        there = self.paths.get((name, offset), set())
        fits = any(contains(path, label) or continues(path, label) for path in there)
        # A printed name counts only where the type's own layout, if it has a name, agrees.
        backed = fits or UNNAMED.match(name)
        if backed and contains(printed, label):
            return "exact"
        if (backed and continues(printed, label)) or (label[-1], name) in self.embedded:
            return "inner"
        if fits:
            return "place"
        return "wrong" if (there or printed) and (name, offset) not in self.raw else "scalar"
