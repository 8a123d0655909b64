#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Check that each folder uses only those before it, in its includes and in its symbols."""

import os
from collections import Counter

import plan
import uses
from checkout import TOP, Failure, own_files, run_main
from uses import PERF, UTIL, Graph

ENGINE = UTIL + "typeflow/"
# The interface, and the helpers that the rest shares with the engine.
PUBLIC = (ENGINE + "api/", ENGINE + "base/")
# The solver has a reader's operations, and must not learn which reader that is.
READERS = [ENGINE + "dwarf/", ENGINE + "btf/"]
# A file belongs to the first of these that holds it.
LAYERS = [
    *(f"{ENGINE}{name}/" for name in """
      base api arch elf types dwarf btf ir solve rules answer cache
      guess callers addresses allocations reliance""".split()),
    ENGINE,
    UTIL + "type-profile/",
    *(f"{UTIL}type-views/{name}/"
      for name in "common listing diagnosis layout sharing advice export".split()),
    PERF + "ui/",
    UTIL + "type-views/",
]
MAX_CYCLE = 4
MAX_FOLDER = 42


def layer_of(name: str) -> str:
    # The interface is headers alone, and all but one are in the words of the engine's types.
    if name != ENGINE + "api/image.h":
        name = name.replace(ENGINE + "api/", ENGINE + "types/")
    return next(layer for layer in LAYERS if name.startswith(layer))


def may_use(user: str, used: str) -> bool:
    if layer_of(used) in READERS:
        return layer_of(user) in (layer_of(used), ENGINE)
    return LAYERS.index(layer_of(used)) <= LAYERS.index(layer_of(user))


def reached_from(start: str, graph: Graph) -> set[str]:
    seen: set[str] = set()
    fresh = graph[start]
    while fresh:
        seen |= fresh
        fresh = {used for name in fresh for used in graph[name]} - seen
    return seen


def cycles(graph: Graph) -> set[tuple[str, ...]]:
    reach = {name: reached_from(name, graph) for name in graph}
    return {tuple(sorted(other for other in reach[name] if name in reach[other])) for name in graph}


def main() -> None:
    texts = {name: (TOP / name).read_text() for name in own_files()
             if name.startswith(tuple(LAYERS)) and name.endswith((".c", ".h"))}
    # A table names its rows, wherever they are.  minimal.c stands in for other files.
    tables = plan.all_tables()
    defined_in = uses.definitions({name: text for name, text in texts.items()
                                   if not name.endswith("/minimal.c")})
    includes = {name: uses.includes(name, text) & texts.keys() for name, text in texts.items()}
    calls = {name: {used for symbol in uses.symbols(text) for used in defined_in.get(symbol, ())
                    if name.endswith(".c") and name not in tables}
             for name, text in texts.items()}

    faults = [f"{name} uses {used}, against the order of the folders"
              for name in texts.keys() - tables
              for used in (includes[name] | calls[name]) - tables if not may_use(name, used)]
    faults += [f"{name} includes {used}, which is no part of the interface"
               for name in texts if not name.startswith(ENGINE) for used in includes[name]
               if used.startswith(ENGINE) and not used.startswith(PUBLIC)]
    faults += [f"{len(cycle)} files call each other: {' '.join(cycle)}"
               for cycle in cycles(calls) if len(cycle) > MAX_CYCLE]
    sizes = Counter(os.path.dirname(name) for name in texts)
    faults += [f"{folder} has {size} files" for folder, size in sizes.items() if size > MAX_FOLDER]
    if faults:
        raise Failure("\n  ".join(["these break the layering:", *sorted(faults)]).replace(UTIL, ""))


if __name__ == "__main__":
    run_main(main)
