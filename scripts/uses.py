# SPDX-License-Identifier: GPL-2.0
"""Which of our C files include and call which.  The kernel's style makes that plain in the text."""

import os
import re

PERF = "tools/perf/"
UTIL = PERF + "util/"
NOT_CODE = re.compile(r'/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])\'', re.S)
# A function or a variable, from the first column.
DEFINITION = re.compile(r"^(?!static|extern|typedef)\w[\w \t*\n]*?[ *\n](\w+)"
                        r"(?:\([^;{}]*\)\n\{|(?:\[[^]]*\])* =)", re.M)

Texts = dict[str, str]
Graph = dict[str, set[str]]


def is_source(name: str) -> bool:
    return name.endswith((".c", ".h")) and not name.startswith(PERF + "tests/typeflow/")


def exported(text: str) -> set[str]:
    code = re.sub(r"^(static.*)\n(?=\w)", r"\1 ", NOT_CODE.sub("", text), flags=re.M)
    return set(DEFINITION.findall(code))


def paths_of(header: str, user: str) -> set[str]:
    """Where the compiler looks for a header."""
    return {os.path.normpath(os.path.join(folder, header))
            for folder in (os.path.dirname(user), UTIL, PERF)}


def includes(name: str, text: str) -> set[str]:
    return {path for header in re.findall(r'^#\s*include "(.*)"', text, re.M)
            for path in paths_of(header, name)}


def definitions(texts: Texts) -> Graph:
    """A symbol has two files where one stands in for the other in a build without a library."""
    found: Graph = {}
    for name in (name for name in texts if name.endswith(".c")):
        for symbol in exported(texts[name]):
            found.setdefault(symbol, set()).add(name)
    return found


def symbols(text: str) -> set[str]:
    """The words that may name what another file defines: not members, and not tags."""
    code = re.sub(r"(\.|->|\b(struct|enum|union) )\w+", "", NOT_CODE.sub("", text))
    own = re.findall(r"^static [^=;(]*?(\w+)(?:\(|\[| =|;)", code, re.M)
    return set(re.findall(r"\w+", code)) - set(own) - exported(text)
