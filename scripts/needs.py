# SPDX-License-Identifier: GPL-2.0
"""What of our C files some code needs: each definition comes with its first use."""

import os
import re
from collections import defaultdict
from pathlib import Path
from typing import Iterable

import items
from checkout import Failure
from items import Item
from withhold import SUCCEEDS, without

PERF = "tools/perf/"
UTIL = PERF + "util/"

# A file's name, and the place of an item in it.
Key = tuple[str, int]


def is_build_file(name: str) -> bool:
    return Path(name).name == "Build"


def is_c(name: str) -> bool:
    return name.endswith((".c", ".h"))


def is_cut(name: str) -> bool:
    """Whether this file of ours grows from commit to commit.  A test comes whole."""
    return is_c(name) and not name.startswith(PERF + "tests/")


def is_fixture(name: str) -> bool:
    """Whether this is a program for tests to profile, whose names have nothing to do with ours."""
    return name.startswith(PERF + "tests/typeflow/") and \
        Path(name).parent.name not in ("fuzz", "lifter")


def is_stand_in(name: str) -> bool:
    """Whether this file holds stubs for the builds that lack a library, as perf names those."""
    return name.endswith("minimal.c")


def beside(name: str, other: str) -> str:
    return os.path.normpath(os.path.join(os.path.dirname(name), other))


def headers_of(name: str, text: str) -> set[str]:
    return {beside(folder, header) for header in re.findall(r'#\s*include "(.+?)"', text)
            for folder in (name, PERF, UTIL)}


def sources_of(name: str, text: str) -> set[str]:
    """The C files whose objects this text of that Build file names."""
    return {beside(name, f"{stem}.c") for stem in re.findall(r"([\w/-]+)\.o\b", text)}


def exported(text: str) -> set[str]:
    return {name for one in items.split(text) if one.is_exported for name in one.names}


def less(name: str, one: Item, absent: frozenset[str]) -> Item:
    """That file's item, as it is without those names."""
    names = absent & (one.words | one.names | one.parts | items.operations(one.code))
    if not names:
        return one
    if one.names and one.names <= names:
        return items.item("")
    try:
        return without(one, names | absent & {word + SUCCEEDS for word in names})
    except (IndexError, KeyError) as error:
        raise Failure(f"{name}: {' '.join(sorted(one.names))} cannot be written without "
                      f"{', '.join(sorted(names))}: {error}") from error


class Needs:
    """The items that are needed while the absent names are still to come."""

    def __init__(self, texts: dict[str, str], absent: frozenset[str]) -> None:
        self.absent = absent
        self.files = {name: list(items.split(text)) for name, text in texts.items() if is_cut(name)}
        self.shared: dict[str, list[Key]] = defaultdict(list)
        self.private: dict[tuple[str, str], list[Key]] = defaultdict(list)
        for name, all_items in self.files.items():
            for at, one in enumerate(all_items):
                for word in one.names if not one.is_forward else ():
                    shared = name.endswith(".h") or one.is_exported
                    (self.shared[word] if shared else self.private[name, word]).append((name, at))
        # A static is not withheld with another file's function of its name.
        self.shadowed: dict[str, set[str]] = defaultdict(set)
        for name, word in self.private:
            if any(file.endswith(".c") for file, _ in self.shared.get(word, [])):
                self.shadowed[name].add(word)
        self.includes = {name: headers_of(name, texts[name]) & texts.keys() for name in self.files}
        self.included: dict[str, set[str]] = {}
        self.live: set[Key] = set()
        self.present: set[str] = set()
        self.used: set[str] = set()
        self.members_used: set[str] = set()

    def item(self, key: Key) -> Item:
        return self.files[key[0]][key[1]]

    def uses(self, name: str, one: Item) -> Iterable[Key]:
        self.used |= one.words
        self.members_used |= one.members_used
        for word in one.references:
            yield from self.private.get((name, word)) or (
                key for key in self.shared.get(word, []) if self.sees(name, key[0]))

    def sees(self, user: str, name: str) -> bool:
        if user not in self.included:
            self.included[user] = seen = {user}
            while fresh := {name for file in seen for name in self.includes.get(file, ())} - seen:
                seen |= fresh
        return not user or name.endswith(".c") or name in self.included[user]

    def linked_with(self, name: str) -> set[str]:
        """The other C files that define what this one names, itself or through a header."""
        seen: set[Key] = set()
        fresh = {(name, at) for at in range(len(self.files[name]))}
        while fresh:
            seen |= fresh
            fresh = {used for key in fresh if key[0] == name or key[0].endswith(".h")
                     for used in self.uses(key[0], self.item(key))} - seen
        return {file for file, _ in seen if file.endswith(".c")} - {name}

    def add(self, keys: Iterable[Key]) -> None:
        fresh = set(keys)
        while fresh := fresh - self.live:
            self.live |= fresh
            for name, at in fresh:
                self.files[name][at] = less(name, self.files[name][at],
                                            self.absent - self.shadowed[name])
            names = {name for name, _ in fresh} - self.present
            self.present |= names
            fresh = {used for key in fresh for used in self.uses(key[0], self.item(key))}
            fresh |= {(name, at) for name in names for at, one in enumerate(self.files[name])
                      if not one.names}

    def add_user(self, code: str) -> None:
        """Adds what some code needs that is not among the items."""
        self.add(self.uses("", items.item(f"user({code})")))

    def offered(self, name: str) -> set[str]:
        """The names that this file has for others, as far as they are needed."""
        return {word for at, one in enumerate(self.files.get(name, ())) if (name, at) in self.live
                and (name.endswith(".h") or one.is_exported) for word in one.names & self.used}

    def drop_idle_parts(self, final: "Needs") -> bool:
        """Drops the members and the constants that only later commits use, if there are any."""
        members = {name for name in final.members_used - self.members_used if not name.isupper()}
        pasted = tuple(word for word in self.used if word.endswith("_"))
        members |= {name for name in final.used - self.used
                    if name.isupper() and not name.startswith(pasted)}
        # Nothing may be left empty.
        parts = {key: frozenset() if self.item(key).parts <= members else
                 self.item(key).parts & members for key in self.live}
        idle = frozenset(part for found in parts.values() for part in found)
        for key in self.live:
            one = self.item(key)
            rows = idle & set(re.findall(r"^\t\.(\w+)\s*= \w+,$", one.code, re.M))
            self.files[key[0]][key[1]] = less(key[0], one, parts[key] | rows)
        return bool(idle)

    def forget(self) -> None:
        self.live, self.present, self.used, self.members_used = set(), set(), set(), set()

    def behind(self, headers: set[str], missing: set[str]) -> set[str]:
        """The headers that are there, among these and what the missing ones include."""
        return (headers - missing).union(*(self.behind(self.includes[header], missing)
                                           for header in headers & missing))

    def text(self, name: str, missing: set[str]) -> str:
        """The file, less what is not needed.  A missing header gives way to its includes."""
        live = [one for at, one in enumerate(self.files[name]) if (name, at) in self.live]
        included = self.includes[name] - missing | {name}
        marked = []
        for at, one in enumerate(self.files[name]):
            gone = headers_of(name, one.text) & missing
            marked.append((one, any(one.names & other.words for other in live) if one.is_forward
                           else bool(one.text) and (name, at) in self.live and not gone))
            for header in sorted(self.behind(gone, missing) - included):
                included.add(header)
                marked.append((items.item(f'#include "{header.removeprefix(UTIL)}"\n'), True))
        return items.join(marked)


def hooks_text(name: str, text: str, absent: frozenset[str], missing: set[str]) -> str:
    """One of perf's files, less the hooks for those names and files."""
    cut = [less(name, one, absent) for one in items.split(text)]
    return items.join([(one, bool(one.text) and not headers_of(name, one.text) & missing)
                       for one in cut])
