#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Compare memory by type, from page faults, with what valgrind's DHAT counts at the heap's peak.

DHAT knows stacks and no types.  The tables below say which function allocates which type;
they are model-labelled, from the programs' sources.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

LUA = """collectgarbage("stop"); math.randomseed(1); local all = {}
for i = 1, 150000 do
  local kind, up = math.random(4), i
  all[i] = kind == 1 and {x = i, y = i, z = 3} or kind == 2 and {i, i, i, 4} or
           kind == 3 and function() return up end or i .. string.rep("x", math.random(60))
end"""
AWK = ('BEGIN { for (i = 0; i < 100000; i++) { a["key" i] = i; '
       'if (rand() < .3) b[i * 79] = "v" i } }')
PYTHON = """keep, seed = [None] * 300000, 1
for i in range(300000):
    seed = (seed * 1103515245 + 12345) % 2**31
    kind = (seed >> 16) % 3
    keep[i] = [i, i] if kind == 0 else (i, i, i) if kind == 1 else {"a": i}
import posix; posix._exit(0)"""

# For each program: its arguments, and by function, the type.  The innermost function decides.
PROGRAMS = {
    "lua": (["-e", LUA], {
        "luaH_new": "struct Table", "setnodevector": "union Node", "luaH_resize": "struct TValue",
        "luaF_newLclosure": "struct LClosure", "newupval": "struct UpVal",
        "createstrobj": "struct TString", "luaS_init": "struct TString*"}),
    "gawk": ([AWK], {
        "make_number_node": "struct exp_node", "make_str_node": "struct exp_node",
        "concat_exp": "char", "r_format_val": "char", "new_array_element": "char",
        "grow_table": "union bucket_item*", "grow_int_table": "union bucket_item*",
        "str_lookup": "union bucket_item", "int_insert": "union bucket_item"}),
    "cpython": (["-S", "-c", PYTHON], {
        "_PyLong_New": "struct _longobject", "_PyLong_FromMedium": "struct _longobject",
        "new_keys_object": "struct _dictkeysobject", "new_dict": "PyDictObject",
        "_PyObject_GC_NewVar": "PyTupleObject", "_PyObject_GC_New PyList_New": "PyListObject",
        "PyList_New": "struct _object*", "list_new_prealloc": "struct _object*"}),
}


def by_dhat(command: list[str], types: dict[str, str]) -> Counter[str]:
    subprocess.run(["valgrind", "-q", "--tool=dhat", "--dhat-out-file=dhat.json", *command],
                   check=True)
    profile = json.loads(Path("dhat.json").read_text())
    sizes: Counter[str] = Counter()
    for point in profile["pps"]:
        stack = [profile["ftbl"][frame].split()[1].split(".")[0] for frame in point["fs"]]
        name = next((types[key] for pair in zip(stack, stack[1:])
                     for key in (" ".join(pair), pair[0]) if key in types), "others")
        # A block takes a word more, in steps of 16 bytes.
        size = point["gb"] // max(point["gbk"], 1)
        sizes[name] += point["gbk"] * max(32, (size + 8 + 15) // 16 * 16)
    return sizes


def by_faults(perf: Path, command: list[str]) -> Counter[str]:
    subprocess.run([perf, *"record -q -N -o perf.data -m 2048 -e page-faults:u -c 1".split(),
                    "--call-graph", "dwarf,1024", *command], check=True)
    report = subprocess.run([perf, "report", *"--stdio -q --no-children -g none -t |".split(),
                             *"-s typealloc -F period,typealloc".split()],
                            check=True, capture_output=True, text=True).stdout
    rows = (line.split("|") for line in report.splitlines() if "|" in line)
    sizes: Counter[str] = Counter()
    for faults, name in rows:
        sizes[name.strip()] += int(faults) * os.sysconf("SC_PAGESIZE")
    return sizes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("perf", type=Path)
    parser.add_argument("corpus", type=Path, help="the folder in which the programs are built")
    args = parser.parse_args()
    perf, corpus = args.perf.resolve(), args.corpus.resolve()
    os.environ.update(PYTHONMALLOC="malloc", PYTHONHOME="/", DEBUGINFOD_URLS="",
                      PYTHONPATH=":".join(map(str, corpus.glob("build/python3*/*/Lib"))))

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for program, (arguments, types) in PROGRAMS.items():
            command = [str(corpus / program), *arguments]
            counted, sampled = by_dhat(command, types), by_faults(perf, command)
            print(f"{program}: {counted.total() >> 20} MiB by DHAT, "
                  f"{sampled.total() >> 20} by faults")
            for name in sorted(set(types.values()), key=lambda name: -counted[name]):
                print(f"  {counted[name] / counted.total():6.1%} "
                      f"{sampled[name] / sampled.total():6.1%}  {name}")


if __name__ == "__main__":
    main()
