# SPDX-License-Identifier: GPL-2.0
"""List a binary's memory-access instructions, and write a perf.data that samples them."""

import re
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

LOAD_BASE, LOAD_STRIDE = 0x555555554000, 1 << 32
PID = 4242
RECORD_MMAP, RECORD_COMM, RECORD_SAMPLE, RECORD_MMAP2 = 1, 3, 9, 10
MISC_KERNEL, MISC_USER, MISC_MMAP_DATA, MISC_EXACT_IP = 1, 2, 1 << 13, 1 << 14
NO_ACCESS = re.compile(r"((data16|cs) )*(lea|nop|ud1|in[sbwl]?\b|out[sbwl]?\b)")
MEMORY_OPERAND = re.compile(r"\((%[re][a-z0-9]+|,)|%[fg]s:|, \[(x\d+|sp)")
SETS_FRAME_POINTER = ("mov %rsp,%rbp", "mov x29, sp")


@dataclass(frozen=True)
class Site:
    address: int
    where: str
    text: str
    on_stack: bool

    def in_kernel(self) -> bool:
        return bool(self.address >> 63)


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def architecture(binary: Path) -> str:
    return "aarch64" if "AArch64" in output_of("readelf", "-h", binary) else "x86_64"


def is_stack(text: str, has_frame_pointer: bool) -> bool:
    return "(%rsp" in text or "[sp" in text or \
        has_frame_pointer and ("(%rbp" in text or "[x29" in text)


def disassemble(binary: Path) -> list[Site]:
    """Every instruction in .text with an explicit memory operand that it accesses."""
    rows, framed, function, start = [], set(), "", 0
    objdump = f"{architecture(binary)}-linux-gnu-objdump"
    for line in output_of(objdump, "-d", "-j.text", "--no-show-raw-insn", binary).splitlines():
        if label := re.match(r"([0-9a-f]+) <(.*)>:$", line):
            start, function = int(label[1], 16), label[2]
        elif insn := re.match(r" *([0-9a-f]+):\t(.*?)( # | <|//|$)", line):
            address, text = int(insn[1], 16), " ".join(insn[2].split())
            if text in SETS_FRAME_POINTER and address - start < 64:
                framed.add(function)
            elif MEMORY_OPERAND.search(text) and not NO_ACCESS.match(text):
                rows.append((address, function, address - start, text))
    return [Site(address, f"{name}+{offset:#x}", text,
                 is_stack(text, name.removesuffix(".cold") in framed))
            for address, name, offset, text in rows]


def list_sites(binary: Path, cache: Path) -> list[Site]:
    """disassemble(), remembered in a file: a kernel takes a minute."""
    if not cache.exists() or cache.stat().st_mtime < binary.stat().st_mtime:
        cache.write_text("".join(f"{site.address:x}\t{site.where}\t{site.text}\t{site.on_stack:d}\n"
                                 for site in disassemble(binary)))
    rows = (row.split("\t") for row in cache.read_text().splitlines())
    return [Site(int(address, 16), where, text, stack == "1")
            for address, where, text, stack in rows]


def record(kind: int, misc: int, body: bytes) -> bytes:
    body += bytes(-len(body) % 8)
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def segments(binary: Path) -> Iterator[tuple[int, int, int, bool]]:
    """File offset, address, size, and whether it is code."""
    for line in output_of("readelf", "-lW", binary).splitlines():
        if (row := line.split())[:1] == ["LOAD"]:
            yield int(row[1], 16), int(row[2], 16), int(row[5], 16), "E" in "".join(row[6:-1])


def kernel_mapping(binary: Path) -> bytes:
    _, text, size, _ = next(segments(binary))
    body = struct.pack("<iiQQQ", -1, 0, text, size, text) + b"[kernel.kallsyms]_text\0"
    return record(RECORD_MMAP, MISC_KERNEL, body)


def user_mappings(binary: Path, bias: int) -> bytes:
    records = b""
    for offset, address, size, code in segments(binary):
        slack = address % 4096
        body = struct.pack("<iiQQQ24xII", PID, PID, bias + address - slack, size + slack,
                           offset - slack, 5 if code else 3, 2) + bytes(binary) + b"\0"
        records += record(RECORD_MMAP2, MISC_USER | (0 if code else MISC_MMAP_DATA), body)
    return records


def with_header(data: bytes, machine: str) -> bytes:
    ip_tid_period, precise = 0x103, 3 << 15
    attr = struct.pack("<IIQQQQQ", 0, 128, 0, 1, ip_tid_period, 0, precise).ljust(128 + 16, b"\0")
    data_at, arch_and_nrcpus = 104 + len(attr), 1 << 6 | 1 << 7
    arch = struct.pack("<I", 64) + machine.encode().ljust(64, b"\0")
    nrcpus = struct.pack("<II", 1, 1)
    arch_at = data_at + len(data) + 32
    header = struct.pack("<8sQQQQQQ16xQ24x", b"PERFILE2", 104, len(attr), 104, len(attr),
                         data_at, len(data), arch_and_nrcpus)
    features = struct.pack("<QQQQ", arch_at, len(arch), arch_at + len(arch), len(nrcpus))
    return header + attr + data + features + arch + nrcpus


def write_perf_data(path: Path, sampled: dict[Path, list[Site]]) -> None:
    """One precise sample for each site.  Its period, counted from 1, says which site it is."""
    records = [record(RECORD_COMM, 0, struct.pack("<ii", PID, PID) + b"census\0")]
    for index, (binary, sites) in enumerate(sampled.items()):
        kernel, bias = sites[0].in_kernel(), 0
        if not kernel and "DYN" in output_of("readelf", "-h", binary):
            bias = LOAD_BASE + index * LOAD_STRIDE
        records.append(kernel_mapping(binary) if kernel else user_mappings(binary, bias))
        misc = (MISC_KERNEL if kernel else MISC_USER) | MISC_EXACT_IP
        records += (record(RECORD_SAMPLE, misc,
                           struct.pack("<QiiQ", site.address + bias, PID, PID, period))
                    for period, site in enumerate(sites, 1))
    path.write_bytes(with_header(b"".join(records), architecture(next(iter(sampled)))))
