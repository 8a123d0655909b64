# SPDX-License-Identifier: GPL-2.0
"""Write a perf.data with a sample on each of some instructions."""

import struct
from pathlib import Path
from typing import Iterator

from census import Site, architecture, output_of

LOAD_BASE, LOAD_STRIDE = 0x555555554000, 1 << 32
PID = 4242
RECORD_MMAP, RECORD_COMM, RECORD_SAMPLE, RECORD_MMAP2 = 1, 3, 9, 10
MISC_KERNEL, MISC_USER, MISC_MMAP_DATA, MISC_EXACT_IP = 1, 2, 1 << 13, 1 << 14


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


def write(path: Path, sampled: dict[Path, list[Site]]) -> None:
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
