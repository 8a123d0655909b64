# SPDX-License-Identifier: GPL-2.0
"""Writes a perf.data with samples on chosen instructions, so that tests need no PMU.

usage: python3 typeflow_data.py [OPTION...] OUTPUT BINARY SAMPLE...

A SAMPLE is PLACE[,KEY=VALUE...].  A PLACE is one of
    work+0x10   that address; also a bare symbol or a bare ELF address
    work/2      the third instruction in work() that accesses memory off the stack
    work/all    each of those
    all         each of those in the whole binary
The keys are the fields of Sample, and
    next=1      lands on the following instruction, as a timer's sample does
    addr=       also takes SYMBOL+OFFSET
    src=        also takes a name from DATA_SOURCES
    chain=      return addresses, with colons between them
    taken_at=   where the chain was taken, if not at the sample
    deferred=1  the chain is marked as unwound later
    link=       the return address in arm64's link register
    r5=         a register, by its DWARF number
    shared=     1 or 0: the page of addr is mapped from one shared file, or privately
    binary=     another file, which is mapped as well
Python tests can use Binary, Sample and write() directly.
"""

import argparse
import bisect
import re
import shutil
import struct
import subprocess
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Iterator, Optional, Sequence

PID = 4242
PAGE = 4096
WATCHED_BYTES = 8
LOAD_BASE, LOAD_STRIDE = 0x555555554000, 1 << 32
MACHINES = {3: "i686", 21: "ppc64le", 62: "x86_64", 183: "aarch64", 243: "riscv64"}

RECORD_MMAP, RECORD_COMM, RECORD_SAMPLE, RECORD_MMAP2 = 1, 3, 9, 10
MISC_KERNEL, MISC_USER, MISC_MMAP_DATA, MISC_EXACT_IP = 1, 2, 1 << 13, 1 << 14
FEATURE_ARCH, FEATURE_NRCPUS, FEATURE_NUMA, FEATURE_CACHELINE = 6, 7, 14, 34
SAMPLE_IP, SAMPLE_TID, SAMPLE_TIME, SAMPLE_ADDR, SAMPLE_ID = 1, 2, 4, 8, 1 << 6
SAMPLE_CPU, SAMPLE_PERIOD, SAMPLE_WEIGHT, SAMPLE_DATA_SRC = 1 << 7, 1 << 8, 1 << 14, 1 << 15
SAMPLE_CALLCHAIN, SAMPLE_BRANCH_STACK, SAMPLE_REGS_USER = 1 << 5, 1 << 11, 1 << 12
CONTEXT_USER, BRANCH_CALL_STACK = 2**64 - 512, 1 << 11
# The DWARF numbers of the eight registers that a sample holds, in its order.
REGISTERS = {"x86_64": [0, 3, 2, 1, 4, 5, 6, 7], "aarch64": list(range(8))}
LINK_REGISTER, CONTEXT_USER_DEFERRED = 30, 2**64 - 640

LOAD, STORE, HIT, MISS = 2, 4, 2 << 5, 4 << 5
L1, L3, RAM, HITM = 0x8 << 5, 0x40 << 5, 0x80 << 5, 0x10 << 19
FORWARDED = 1 << 38
DATA_SOURCES = {
    "load-l1": LOAD | L1 | HIT,
    "load-l3": LOAD | L3 | HIT,
    "load-ram": LOAD | RAM | HIT,
    "load-hitm": LOAD | L3 | HIT | HITM,
    "load-forwarded": LOAD | L3 | HIT | FORWARDED,
    "store-l1": STORE | L1 | HIT,
    "store-miss": STORE | L1 | MISS,
}

NO_ACCESS = re.compile(r"((data16|cs) )*(lea|nop|ud1)")
MEMORY_OPERAND = re.compile(r"\((%[re][a-z0-9]+|,)|%[fg]s:|, \[x\d+|\((r?\d+|[as]\d)\)")
STACK_OPERAND = re.compile(r"\(%[re]sp|\[x29|\(r?1\)")


@dataclass(frozen=True)
class Event:
    type: int
    config: int
    precise: int = 0
    breakpoint_type: int = 0
    exact: bool = False
    first_id: int = 1


EVENTS = {
    "precise": Event(0, 0, precise=3, exact=True),
    "precise-misses": Event(0, 3, precise=3, exact=True),
    "imprecise": Event(0, 0),
    "precise-in-name": Event(0, 0, precise=3),
    "unknown-pmu": Event(42, 2),
    "from-trace": Event(0, 1, first_id=1000000000),
    "branches-from-trace": Event(0, 4, first_id=1000000000),
    "ibs": Event(11, 0, exact=True),
    "cpu-clock": Event(1, 0),
    "cpu-clock-large-id": Event(1, 0, first_id=1000000005),
    "task-clock": Event(1, 1, precise=3),
    "page-faults": Event(1, 2),
    "breakpoint": Event(5, 0, breakpoint_type=3),
    "write-breakpoint": Event(5, 0, breakpoint_type=2),
}


@dataclass(frozen=True)
class Instruction:
    address: int
    function: str
    text: str

    def accesses_data(self) -> bool:
        return bool(MEMORY_OPERAND.search(self.text) and not NO_ACCESS.match(self.text) and
                    not STACK_OPERAND.search(self.text))


def run(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, capture_output=True,
                          text=True, errors="replace").stdout


class Binary:
    """An ELF file, and where it is mapped.  Addresses are the file's own."""

    def __init__(self, path: Path, kernel: bool = False, slot: int = 0) -> None:
        self.path = Path(path).resolve()
        self.kernel = kernel
        with self.path.open("rb") as file:
            kind, machine = struct.unpack("<16xHH", file.read(20))
        self.machine = MACHINES[machine]
        self.bias = LOAD_BASE + slot * LOAD_STRIDE if kind == 3 and not kernel else 0

    @cached_property
    def symbols(self) -> dict[str, int]:
        rows = (line.split() for line in run("readelf", "-sW", self.path).splitlines())
        return {row[-1]: int(row[1], 16) for row in rows
                if len(row) >= 8 and row[0][:-1].isdigit() and "UND" not in row}

    @cached_property
    def instructions(self) -> list[Instruction]:
        objdump = shutil.which(f"{self.machine}-linux-gnu-objdump") or \
            ("objdump" if self.machine in ("x86_64", "i686") else "llvm-objdump")
        found, function = [], ""
        for line in run(objdump, "-d", "--no-show-raw-insn", self.path).splitlines():
            if label := re.match(r"[0-9a-f]+ <(.*)>:$", line):
                function = label[1]
            elif row := re.match(r" *([0-9a-f]+): *\t(.*?)( # | <|//|$)", line):
                found.append(Instruction(int(row[1], 16), function, " ".join(row[2].split())))
        return found

    def accesses(self, function: Optional[str] = None) -> list[int]:
        return [insn.address for insn in self.instructions
                if function in (None, insn.function) and insn.accesses_data()]

    def after(self, address: int) -> int:
        index = bisect.bisect(self.instructions, address, key=lambda insn: insn.address)
        return self.instructions[index].address

    def address(self, text: str) -> int:
        name, _, offset = text.partition("+")
        return (int(name, 0) if name[0].isdigit() else self.symbols[name]) + int(offset or "0", 0)

    def places(self, text: str) -> list[int]:
        if text == "all":
            return self.accesses()
        function, slash, which = text.partition("/")
        if not slash:
            return [self.address(text)]
        if not (accesses := self.accesses(function)):
            raise SystemExit(f"{self.path} has no memory access in {function}")
        return accesses if which == "all" else [accesses[int(which)]]

    def segments(self) -> Iterator[tuple[int, int, int, bool]]:
        """File offset, address, size, and whether it is code."""
        for line in run("readelf", "-lW", self.path).splitlines():
            if (row := line.split())[:1] == ["LOAD"]:
                yield int(row[1], 16), int(row[2], 16), int(row[5], 16), "E" in "".join(row[6:-1])

    def map_records(self, pid: int = PID) -> bytes:
        if self.kernel:
            _, start, size, _ = next(segment for segment in self.segments() if segment[3])
            return kernel_map_record(start, size)
        records = b""
        for offset, address, size, code in self.segments():
            slack = address % PAGE
            body = struct.pack("<iiQQQ24xII", pid, pid, self.bias + address - slack, size + slack,
                               offset - slack, 5 if code else 3, 2)
            records += record(RECORD_MMAP2, MISC_USER | (0 if code else MISC_MMAP_DATA),
                              body + bytes(self.path) + b"\0")
        return records


@dataclass(frozen=True)
class Sample:
    """What is None in every sample is left out of the file.  addr is a run-time address."""
    binary: Binary
    address: int
    count: int = 1
    period: int = 1
    event: int = 0
    pid: int = PID
    tid: int = PID
    cpu: Optional[int] = None
    time: Optional[int] = None
    addr: Optional[int] = None
    weight: Optional[int] = None
    src: Optional[int] = None
    exact: Optional[int] = None
    chain: Optional[tuple[int, ...]] = None
    taken_at: Optional[int] = None
    deferred: int = 0
    link: Optional[int] = None
    shared: Optional[int] = None
    lbr: bool = False
    regs: Optional[tuple[tuple[int, int], ...]] = None

    def fields(self, first_id: int = 1) -> list[tuple[int, Optional[list[int]]]]:
        """Each is some words of eight bytes, and they are in the kernel's order."""
        def word(value: Optional[int]) -> Optional[list[int]]:
            return None if value is None else [value]

        ip = self.binary.bias + self.address
        returns = [self.binary.bias + address for address in self.chain or ()]
        chain = [CONTEXT_USER_DEFERRED if self.deferred else CONTEXT_USER,
                 self.binary.bias + (self.taken_at or self.address), *([] if self.lbr else returns)]
        calls = [value for address in returns for value in (address - 1, ip, 0)]
        regs = (self.regs or self.link) and [
            *(dict(self.regs or ()).get(n, 0) for n in REGISTERS[self.binary.machine]),
            self.binary.bias + (self.link or 0)]
        return [(SAMPLE_IP, [ip]), (SAMPLE_TID, [self.tid << 32 | self.pid]),
                (SAMPLE_TIME, word(self.time)), (SAMPLE_ADDR, word(self.addr)),
                (SAMPLE_ID, [first_id + self.event]), (SAMPLE_CPU, word(self.cpu)),
                (SAMPLE_PERIOD, [self.period]),
                (SAMPLE_CALLCHAIN, [len(chain), *chain] if self.chain else None),
                (SAMPLE_BRANCH_STACK, [len(returns), *calls] if self.lbr else None),
                (SAMPLE_REGS_USER, [2, *regs] if regs else None),
                (SAMPLE_WEIGHT, word(self.weight)), (SAMPLE_DATA_SRC, word(self.src))]

    def records(self, sample_type: int, event: Event) -> bytes:
        exact = event.exact if self.exact is None else self.exact
        misc = (MISC_KERNEL if self.binary.kernel else MISC_USER) | MISC_EXACT_IP * exact
        values = [value for bit, words in self.fields(event.first_id) if bit & sample_type
                  for value in words or [0]]
        return record(RECORD_SAMPLE, misc, struct.pack(f"<{len(values)}Q", *values)) * self.count


def record(kind: int, misc: int, body: bytes) -> bytes:
    body += bytes(-len(body) % 8)
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def kernel_map_record(start: int, size: int) -> bytes:
    return record(RECORD_MMAP, MISC_KERNEL,
                  struct.pack("<iiQQQ", -1, 0, start, size, start) + b"[kernel.kallsyms]_text\0")


def string(text: str) -> bytes:
    return struct.pack("<I64s", 64, text.encode())


def features(machine: str, cpus: int, cacheline: Optional[int]) -> dict[int, bytes]:
    return {
        FEATURE_ARCH: string(machine),
        FEATURE_NRCPUS: struct.pack("<II", cpus, cpus),
        FEATURE_NUMA: struct.pack("<IIQQ", 1, 0, 1 << 20, 1 << 20) + string(f"0-{cpus - 1}"),
    } | ({FEATURE_CACHELINE: struct.pack("<I", cacheline)} if cacheline else {})


def attribute(event: Event, sample_type: int, id_at: int) -> bytes:
    attr = struct.pack("<IIQQQQQIIQQQQ", event.type, 128, event.config, 1, sample_type, 0,
                       event.precise << 15, 0, event.breakpoint_type,
                       0, WATCHED_BYTES if event.breakpoint_type else 0,
                       BRANCH_CALL_STACK if sample_type & SAMPLE_BRANCH_STACK else 0,
                       0xff | 1 << LINK_REGISTER if sample_type & SAMPLE_REGS_USER else 0)
    return attr.ljust(128, b"\0") + struct.pack("<QQ", id_at, 8)


def data_section(samples: Sequence[Sample], events: Sequence[Event], sample_type: int) -> bytes:
    threads = sorted({(PID, PID)} | {(sample.pid, sample.tid) for sample in samples})
    pages = {(s.pid, (s.addr or 0) & -PAGE, s.shared) for s in samples if s.shared is not None}
    binaries = dict.fromkeys(sample.binary for sample in samples)
    has_kernel = any(binary.kernel for binary in binaries)
    return b"".join([
        b"" if has_kernel else kernel_map_record(0xffffffff81000000, PAGE),  # or perf warns
        *(record(RECORD_COMM, 0, struct.pack("<ii", *thread) + b"test\0") for thread in threads),
        *(binary.map_records(pid) for binary in binaries for pid in sorted(dict(threads))),
        *(record(RECORD_MMAP2, MISC_USER | MISC_MMAP_DATA,
                 struct.pack("<iiQQQ24xII", pid, pid, page, PAGE, 0, 3, 2 - shared) + b"/pool\0")
          for pid, page, shared in pages),
        *(sample.records(sample_type, events[sample.event]) for sample in samples)])


def write(path: Path, samples: Sequence[Sample], events: Sequence[str] = ("precise",),
          cacheline: Optional[int] = None) -> None:
    """The architecture is that of the first sample's binary."""
    sample_type = sum({bit for sample in samples for bit, value in sample.fields()
                       if value is not None})
    header_size = 104
    ids = b"".join(struct.pack("<Q", EVENTS[name].first_id + number)
                   for number, name in enumerate(events))
    attrs = b"".join(attribute(EVENTS[name], sample_type, header_size + 8 * number)
                     for number, name in enumerate(events))
    data = data_section(samples, [EVENTS[name] for name in events], sample_type)
    extras = features(samples[0].binary.machine, 1 + max(sample.cpu or 0 for sample in samples),
                      cacheline)

    attrs_at = header_size + len(ids)
    data_at = attrs_at + len(attrs)
    table, at = b"", data_at + len(data) + 16 * len(extras)
    for body in extras.values():
        table += struct.pack("<QQ", at, len(body))
        at += len(body)
    header = struct.pack("<8s6Q16xQ24x", b"PERFILE2", header_size, len(attrs) // len(events),
                         attrs_at, len(attrs), data_at, len(data), sum(1 << bit for bit in extras))
    Path(path).write_bytes(b"".join([header, ids, attrs, data, table, *extras.values()]))


def parse_value(binary: Binary, key: str, text: str) -> int:
    if key == "addr" and not text[0].isdigit():
        return binary.bias + binary.address(text)
    return DATA_SOURCES[text] if key == "src" and text in DATA_SOURCES else int(text, 0)


def parse_sample(text: str, binaries: dict[str, Binary]) -> Iterator[Sample]:
    """The first of the binaries is the default; others are added as they are named."""
    place, *pairs = text.split(",")
    keys = dict(pair.split("=", 1) for pair in pairs)
    path = keys.pop("binary", next(iter(binaries)))
    if path not in binaries:
        binaries[path] = Binary(Path(path), slot=len(binaries))
    binary, lands_after = binaries[path], keys.pop("next", "0") != "0"
    chain = tuple(map(binary.address, keys.pop("chain").split(":"))) if "chain" in keys else None
    regs = tuple((int(key[1:]), int(keys.pop(key), 0)) for key in list(keys) if key[1:].isdigit())
    values = {key: binary.address(value) if key in ("taken_at", "link") else
              parse_value(binary, key, value) for key, value in keys.items()}
    for address in binary.places(place):
        sample = Sample(binary, binary.after(address) if lands_after else address,
                        chain=chain, regs=regs or None)
        yield replace(sample, **values)  # type: ignore[arg-type]


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("-e", "--event", action="append", choices=EVENTS,
                        help="once for each event; the default is precise")
    parser.add_argument("--kernel", action="store_true", help="BINARY is a vmlinux")
    parser.add_argument("--lbr", action="store_true", help="chains are from the LBR")
    parser.add_argument("--cacheline", type=int, help="the recorded size of a cache line")
    parser.add_argument("output", type=Path)
    parser.add_argument("binary")
    parser.add_argument("samples", nargs="+")
    args = parser.parse_args()
    binaries = {args.binary: Binary(Path(args.binary), args.kernel)}
    samples = [replace(sample, lbr=args.lbr)
               for text in args.samples for sample in parse_sample(text, binaries)]
    write(args.output, samples, args.event or ["precise"], args.cacheline)


if __name__ == "__main__":
    main()
