# SPDX-License-Identifier: GPL-2.0
"""List a binary's memory-access instructions."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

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
