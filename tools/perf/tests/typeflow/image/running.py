# SPDX-License-Identifier: GPL-2.0
"""Makes up the files that a machine has of its kernel.

usage: running.py system KERNEL              writes ./proc and ./sys
       running.py vmlinuz KERNEL COMPRESSOR  prints an x86 boot image
       running.py copy KERNEL                prints a text-and-btf in the first release's format
"""

import struct
import subprocess
import sys
from pathlib import Path

ET_EXEC, ET_CORE, EM_X86_64, PT_LOAD = 2, 4, 62, 1
SHT_PROGBITS, SHT_SYMTAB, SHT_STRTAB, SHT_NOTE, SHT_NOBITS = 1, 2, 3, 7, 8
KERNEL = sys.argv[2]


def run(*command, **options):
    return subprocess.check_output(command, **options)


def contents(*sections):
    run("objcopy", "-Obinary", "--set-section-flags=.BTF=alloc",
        *("-j" + name for name in sections), KERNEL, "contents")
    return Path("contents").read_bytes()


def symbols():
    rows = (line.split() for line in run("nm", "-n", KERNEL, text=True).splitlines())
    return [(int(address, 16), kind.replace("A", "T"), name) for address, kind, name in rows]


def elf_header(kind, segments, sections):
    return struct.pack("<4s3B9xHHIQQQI6H", b"\x7fELF", 2, 1, 1, kind, EM_X86_64, 1, 0,
                       64 * bool(segments), 64 * bool(sections), 0, 64, 56, segments, 64, sections,
                       max(sections - 1, 0))


def start(symbol="_text"):
    return next(address for address, _, name in symbols() if name == symbol)


def system():
    memory = contents(".text", ".rodata", ".data").ljust(1 << 20, b"\0")
    segment = struct.pack("<II6Q", PT_LOAD, 7, 120, start(), 0, len(memory), len(memory), 1)
    files = {
        "proc/kcore": elf_header(ET_CORE, 1, 0) + segment + memory,
        "proc/kallsyms": "".join("%016x %s %s\n" % symbol for symbol in symbols()).encode(),
        "sys/kernel/notes": contents(".note.gnu.build-id"),
        "sys/kernel/btf/vmlinux": contents(".BTF"),
    }
    for name, data in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data)
    return b""


def vmlinuz():
    run("strip", "-K.BTF", "-o", "bare", KERNEL)
    bare = Path("bare").read_bytes()
    payload = run(sys.argv[3], "-c", input=bare)
    payload += struct.pack("<I", len(bare)) * (sys.argv[3] != "gzip")
    setup = bytearray(1024)
    setup[0x1f1], setup[0x202:0x206] = 1, b"HdrS"
    setup[0x248:0x250] = struct.pack("<II", 16, len(payload))
    return setup + bytes(16) + payload + b"the decompressor"


def copy():
    strings, table, rows = b"\0.text\0.BTF\0.notes\0.data\0", bytes(24), symbols()
    for address, kind, name in reversed(rows):
        size = min((other - address for other, _, _ in rows if other > address), default=0)
        table += struct.pack("<IBxHQQ", len(strings), 0x12 if kind in "Tt" else 0x11, 1, address,
                             size * (size < 1 << 32))
        strings += name.encode() + b"\0"
    sections = [(1, SHT_PROGBITS, 6, start(), 0, contents(".text")),
                (19, SHT_NOBITS, 3, start("_sdata"), 0, contents(".data")),
                (7, SHT_PROGBITS, 0, 0, 0, contents(".BTF")),
                (12, SHT_NOTE, 0, 0, 0, contents(".note.gnu.build-id")),
                (0, SHT_SYMTAB, 0, 0, 6, table), (0, SHT_STRTAB, 0, 0, 0, strings)]
    headers, body = bytes(64), b""
    for name, kind, flags, address, link, data in sections:
        headers += struct.pack("<II4QII2Q", name, kind, flags, address, 64 * 8 + len(body),
                               len(data), link, 0, 4, 24 * (kind == SHT_SYMTAB))
        body += data + bytes(-len(data) % 8)
    return elf_header(ET_EXEC, 0, 7) + headers + body


sys.stdout.buffer.write({"system": system, "vmlinuz": vmlinuz, "copy": copy}[sys.argv[1]]())
