# SPDX-License-Identifier: GPL-2.0
"""Which of our files a piece of text cannot be built or run without.

This reads the sources and not the objects, so that the series can be written
without a build.  It counts on the kernel's style: a definition starts its line.
"""

import os
import re
from pathlib import Path

PERF = "tools/perf/"

COMMENT_OR_LITERAL = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.S)
GLOBAL = re.compile(r"^(?!static|extern|typedef|struct \w+;)\w[\w\s*]*[\s*](\w+)\s*[(\[=;]", re.M)
STATIC = re.compile(r"^static [\w\s*]*[\s*](\w+)\s*[(\[=;]", re.M)
INLINE = re.compile(r"^static [\w\s*]*[\s*](\w+)\((.*?)^}", re.M | re.S)
MACRO = re.compile(r"^#define (\w+)((?:.*\\\n)*.*)", re.M)


def is_build_file(name: str) -> bool:
    return Path(name).name == "Build"


def beside(name: str, other: str) -> str:
    return os.path.normpath(os.path.join(os.path.dirname(name), other))


def bare(code: str) -> str:
    return COMMENT_OR_LITERAL.sub(" ", code)


def words(code: str) -> set[str]:
    return set(re.findall(r"\w+", code))


class Needs:
    """Knows what is defined in the folders that have a Build file of ours."""

    def __init__(self, texts: dict[str, str]) -> None:
        self.homes: dict[str, str] = {}
        self.expansions: dict[str, set[str]] = {}
        for name, text in texts.items():
            if beside(name, "Build") not in texts:
                continue
            code = bare(text)
            if name.endswith(".c"):
                self.homes |= dict.fromkeys(GLOBAL.findall(code), name)
            elif name.endswith(".h"):
                for word, body in INLINE.findall(code) + MACRO.findall(code):
                    self.expansions[word] = words(body)

    def linked_with(self, code: str) -> set[str]:
        """The files that define what this code names, itself or through a header."""
        seen: set[str] = set()
        fresh = words(code) - set(STATIC.findall(code))
        while fresh:
            seen |= fresh
            fresh = {inner for word in fresh for inner in self.expansions.get(word, ())} - seen
        return {self.homes[word] for word in seen & self.homes.keys()}

    def of(self, name: str, text: str) -> set[str]:
        """The files that this text of that file may need; some of them do not exist."""
        if is_build_file(name):
            return {beside(name, f"{stem}.c") for stem in re.findall(r"([\w/-]+)\.o\b", text)}
        if name.endswith(".sh"):
            return {f"{PERF}tests/shell/lib/{word}" for word in re.findall(r"\w+\.[a-z]+", text)}
        headers = {beside(folder, header) for header in re.findall(r'#\s*include "(.+?)"', text)
                   for folder in (name, PERF, PERF + "util/")}
        return headers | self.linked_with(bare(text)) if name.endswith(".c") else headers
