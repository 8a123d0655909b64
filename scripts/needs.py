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


def is_stand_in(name: str) -> bool:
    """Whether this file holds stubs for the builds that lack a library, as perf names those."""
    return name.endswith("minimal.c")


def beside(name: str, other: str) -> str:
    return os.path.normpath(os.path.join(os.path.dirname(name), other))


def code_only(code: str) -> str:
    return COMMENT_OR_LITERAL.sub(" ", code)


def globals_of(code: str) -> list[str]:
    return GLOBAL.findall(MACRO.sub("", code_only(code)))


def words(code: str) -> set[str]:
    return set(re.findall(r"\w+", code))


def headers_of(name: str, text: str) -> set[str]:
    return {beside(folder, header) for header in re.findall(r'#\s*include "(.+?)"', text)
            for folder in (name, PERF, PERF + "util/")}


def sources_of(name: str, text: str) -> set[str]:
    """The C files whose objects this text of that Build file names."""
    return {beside(name, f"{stem}.c") for stem in re.findall(r"([\w/-]+)\.o\b", text)}


class Needs:
    """Knows what is defined in those of our files that are linked into the commands."""

    def __init__(self, texts: dict[str, str]) -> None:
        self.definers: dict[str, str] = {}
        self.expansions: dict[str, set[str]] = {}
        for name, text in texts.items():
            if name.startswith(PERF + "tests/") or is_stand_in(name):
                continue
            if name.endswith(".c"):
                self.definers |= dict.fromkeys(globals_of(text), name)
            elif name.endswith(".h"):
                code = code_only(text)
                for word, body in INLINE.findall(code) + MACRO.findall(code):
                    self.expansions[word] = words(body)

    def linked_with(self, code: str) -> set[str]:
        """The files that define what this code names, itself or through a header."""
        seen: set[str] = set()
        fresh = words(code) - set(STATIC.findall(code))
        while fresh:
            seen |= fresh
            fresh = {inner for word in fresh for inner in self.expansions.get(word, ())} - seen
        return {self.definers[word] for word in seen & self.definers.keys()}

    def stubs_without(self, name: str, text: str, absent: set[str]) -> str:
        """A stand-in, less its stubs for those files and its includes of them."""
        paragraphs = [paragraph for paragraph in text.rstrip().split("\n\n")
                      if not absent & set(map(self.definers.get, globals_of(paragraph)))]
        return "".join(line + "\n" for line in "\n\n".join(paragraphs).split("\n")
                       if not absent & headers_of(name, line))

    def files_for(self, name: str, text: str) -> set[str]:
        """The files that this text of that file may need; some of them do not exist."""
        if is_build_file(name):
            return sources_of(name, text)
        if is_stand_in(name):
            return set()
        if name.endswith(".sh"):
            return {f"{PERF}tests/shell/lib/{word}" for word in re.findall(r"\w+\.[a-z]+", text)}
        headers = headers_of(name, text)
        return headers | self.linked_with(code_only(text)) if name.endswith(".c") else headers
