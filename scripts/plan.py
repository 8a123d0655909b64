# SPDX-License-Identifier: GPL-2.0
"""The parts of the series and the files of each patch, from patches/series/.

A patch adds files whole.  Only a table lacks anything at first: the rows that name a file,
or something defined in a file, that has not come yet.
"""

import email
import os
import re
from dataclasses import dataclass, field
from email.message import Message
from fnmatch import fnmatchcase
from pathlib import Path

import uses
from checkout import TOP, Failure, own_files
from patches import Snapshot, Step
from uses import PERF


@dataclass
class Commit:
    message: str
    patterns: list[str]
    hook: Step | None = None
    added: list[str] = field(default_factory=list)


@dataclass
class Part:
    title: str
    letter: str
    commits: list[Commit] = field(default_factory=list)


def expand(words: str) -> list[str]:
    """Braces are as in the shell."""
    found = []
    for word in words.split():
        if braces := re.fullmatch(r"(.*?)\{([^{}]*)\}(.*)", word):
            found += expand(" ".join(braces[1] + one + braces[3] for one in braces[2].split(",")))
        else:
            found.append(os.path.normpath(PERF + word))
    return list(dict.fromkeys(found))


def plans() -> list[Path]:
    return sorted((TOP / "patches/series").glob("*.txt"))


def sections_of(path: Path) -> list[Message]:
    return [email.message_from_string(text) for text in path.read_text().split("\n%%\n")]


def all_tables() -> set[str]:
    return {name for path in plans() for section in sections_of(path)
            for name in expand(section.get("Tables", ""))}


def read_part(path: Path, hooks: list[Step]) -> Part:
    """Takes its hooks from the front of the list."""
    cover, *sections = sections_of(path)
    part = Part(cover["Subject"], str(cover.get_payload()).strip())
    for section in sections:
        patterns = expand(f"{section.get('Files', '')} {section.get('Tables', '')}")
        if "Hook" not in section:
            message = f"{section['Subject']}\n\n{section.get_payload()}"
            part.commits.append(Commit(message, patterns))
            continue
        if not hooks or not fnmatchcase(hooks[0].patch.path.stem, section["Hook"]):
            raise Failure(f"{path.name} has the hook {section['Hook']} where the next in order is "
                          f"{hooks[0].patch.path.stem if hooks else 'none'}.")
        while hooks and fnmatchcase(hooks[0].patch.path.stem, section["Hook"]):
            part.commits.append(Commit(hooks[0].patch.message, patterns, hooks.pop(0)))
    return part


def hand_out_files(commits: list[Commit]) -> None:
    """A file goes to the patch that names it with the longest pattern."""
    names = own_files()
    patterns = [(pattern, commit) for commit in commits for pattern in commit.patterns]
    patterns.sort(key=lambda entry: -len(entry[0]))
    for pattern, commit in patterns:
        matches = [name for name in names if fnmatchcase(name, pattern)]
        if not matches:
            raise Failure(f"patches/series names {pattern}, and no such file is left for it.")
        commit.added += matches
        names = [name for name in names if name not in matches]
    if names:
        raise Failure("\n  ".join(["these are in no patch of the series; name them in "
                                   "patches/series:", *names]))


def read_parts(steps: list[Step]) -> list[Part]:
    hooks = list(steps)
    parts = [read_part(path, hooks) for path in plans()]
    if hooks:
        raise Failure(f"{hooks[0].patch.path.name} is in no part of patches/series.")
    hand_out_files([commit for part in parts for commit in part.commits])
    return parts


class Checkout:
    """Our files, as far as they have come."""

    def __init__(self) -> None:
        self.whole = {name: (TOP / name).read_bytes() for name in own_files()}
        self.missing = set(self.whole)
        self.tables = all_tables() | {name for name in self.whole if name.endswith("/Build")}
        self.defined_in = uses.definitions({name: text.decode() for name, text in self.whole.items()
                                            if uses.is_source(name)})

    def lacks(self, name: str, text: str) -> list[str]:
        """The headers and symbols that this C text needs, and that have not come."""
        lacking = uses.includes(name, text) & self.missing
        if name.endswith(".c"):
            lacking |= {f"{symbol} of {min(files)}" for symbol in uses.symbols(text)
                        if (files := self.defined_in.get(symbol)) and files <= self.missing}
        return sorted(lacking)

    def is_row_ready(self, table: str, row: str) -> bool:
        folder = Path(table).parent
        if built := re.fullmatch(r"\S+\s*\+= (\S+)\.o\n", row):
            return f"{folder}/{built[1]}.c" not in self.missing
        if built := re.fullmatch(r"\S+\s*\+= (\S+)/\n", row):
            return f"{folder}/{built[1]}/Build" not in self.missing
        if page := re.fullmatch(r"include::(.*)\[\]\n", row):
            return f"{folder}/{page[1]}" not in self.missing
        return not self.lacks(table, row)

    def rows_so_far(self, table: str) -> bytes:
        rows = self.whole[table].decode().splitlines(keepends=True)
        text = "".join(row for row in rows if self.is_row_ready(table, row))
        text = re.sub(r"^#?if.*\n#?endif\n", "", text, flags=re.M)
        return (re.sub(r"\n{3,}", "\n\n", text).rstrip("\n") + "\n").encode()

    def add(self, commit: Commit) -> Snapshot:
        """The files that the patch adds, and the tables as they then stand."""
        self.missing -= set(commit.added)
        files = {name: self.whole[name] for name in commit.added}
        files |= {name: self.rows_so_far(name) for name in self.tables if name not in self.missing}
        return files

    def faults(self, commit: Commit, files: Snapshot) -> list[str]:
        return [f"{name} needs {needed}" for name in commit.added if uses.is_source(name)
                for needed in self.lacks(name, files[name].decode())]
