# SPDX-License-Identifier: GPL-2.0
"""Writes a perf.data whose samples spread over memory in a known way.

usage: python3 typeflow_spread.py BINARY SOURCE LABEL[,KEY=VALUE...]...

The samples are a timer's, just after the last access of the line that has the comment /* LABEL */.
    count=      how many; 2000
    kib=        the size of the memory that they fall on at random
    pitch=      from one object to the next; 16.  With 0, objects lie one to a page, anywhere in it.
    ordered=1   they go through it once, from the bottom up
    pid=        the process
    others=     each instruction of the function that accesses no memory has so many samples
    value=      what is loaded; else every register has the address
    weight=     their latency, and then they are exact
"""

import random
import sys
from pathlib import Path

from typeflow_data import PID, Binary, Sample, run, write

DWARF_REGISTERS = "rax rdx rcx rbx rsi rdi rbp rsp r8 r9 r10 r11 r12 r13 r14 r15".split()
dice = random.Random(1)
binary, lines = Binary(Path(sys.argv[1])), Path(sys.argv[2]).read_text().splitlines()
accesses = binary.accesses()
places = run("addr2line", "-f", "-e", sys.argv[1], *map(hex, accesses)).splitlines()


def labelled(label):
    for access, function, place in reversed(list(zip(accesses, places[::2], places[1::2]))):
        number = place.split()[0].rpartition(":")[2]
        if number.isdigit() and f"/* {label} */" in lines[int(number) - 1]:
            return access, function
    sys.exit(f"no access has the label {label}")


def spread(label, count=2000, kib=0, pitch=16, ordered=0, pid=PID, others=0, value=None, weight=0):
    access, function = labelled(label)
    after = binary.after(access)
    text = next(each.text for each in binary.instructions if each.address == access)
    objects = [dice.randrange(max(kib * 1024 // (pitch or 4096), 1)) for _ in range(count)]
    for number in sorted(objects) if ordered else objects:
        address = (1 << 40) + (number * pitch or number * 4096 + number * 2654435761 % 251 * 16)
        if weight:
            yield Sample(binary, access, addr=address, weight=weight)
            continue
        registers = {name: address for name in DWARF_REGISTERS}
        if value is not None:
            registers[text.rpartition("%")[2]] = value % 2**64
        yield Sample(binary, after, pid=pid, tid=pid, regs=tuple(enumerate(registers.values())))
    start = binary.symbols[function]
    end = min(address for address in binary.symbols.values() if address > start)
    for each in binary.instructions:
        if others and start <= each.address < end and each.address not in accesses:
            yield Sample(binary, binary.after(each.address), count=others)


samples = []
for argument in sys.argv[3:]:
    name, *pairs = argument.split(",")
    keys = dict(pair.split("=") for pair in pairs)
    samples += spread(name, **{key: int(number, 0) for key, number in keys.items()})
write(Path("perf.data"), samples, ["precise" if samples[0].weight else "cpu-clock"])
