# SPDX-License-Identifier: GPL-2.0
"""Writes ./perf.data and ./kallsyms for a kernel that KASLR has moved, and one module.

./kcore_dir gets what 'perf record --kcore' would save, but no code.

usage: kernel_data.py VMLINUX MODULE RECORDED_PATH
Both files are built from module.c.  Each of its functions gets one sample.
"""

import re
import struct
import sys
from pathlib import Path

import typeflow_data as data

ET_CORE, EM_X86_64, PT_LOAD = 4, 62, 1
MISC_BUILD_ID = 1 << 14
SLIDE = 0x1e00000
MODULE_START = 0xffffffffc0200000
FUNCTIONS = ["by_pointer", "by_name", "by_import", "per_cpu"]


class Loaded(data.Binary):
    def __init__(self, path: str, name: str, start: int, bias: int) -> None:
        super().__init__(Path(path), kernel=True)
        self.name, self.start, self.bias = name, start, bias

    def map_records(self, pid: int = -1) -> bytes:
        found = re.search(r"Build ID: (\w+)", data.run("readelf", "-n", self.path))
        build_id = bytes.fromhex(found[1]) if found else b""
        offset = self.start if self.name.endswith("_text") else 0
        body = struct.pack("<iiQQQB3x20s8x", -1, 0, self.start, 1 << 20, offset, len(build_id),
                           build_id)
        return data.record(data.RECORD_MMAP2, data.MISC_KERNEL | MISC_BUILD_ID * bool(build_id),
                           body + self.name.encode() + b"\0")


def write_kcore_dir(folder: Path, kernel: Loaded, module: Loaded) -> None:
    name = Path(module.name).name.strip("[]").partition(".")[0]
    header = struct.pack("<4s3B9xHHIQQQI6H", b"\x7fELF", 2, 1, 1, ET_CORE, EM_X86_64, 1, 0, 64, 0,
                         0, 64, 56, 2, 0, 0, 0)
    segments = [struct.pack("<II6Q", PT_LOAD, 7, number << 24, start, 0, 1 << 22, 1 << 22, 4096)
                for number, start in enumerate([kernel.start, module.start - (1 << 21)], 1)]
    folder.mkdir(exist_ok=True)
    (folder / "kcore").write_bytes(header + b"".join(segments))
    (folder / "modules").write_text(f"{name} {1 << 20} 0 - Live {module.start:#x}\n")
    (folder / "kallsyms").write_text(
        f"{kernel.start:x} T _stext\n" + Path("kallsyms").read_text() +
        "".join(f"{module.symbols[function] + module.bias:x} t {function}\t[{name}]\n"
                for function in FUNCTIONS))


def main() -> None:
    kernel = Loaded(sys.argv[1], "[kernel.kallsyms]_text", 0xffffffff81000000 + SLIDE, SLIDE)
    module = Loaded(sys.argv[2], sys.argv[3], MODULE_START, MODULE_START)
    text_end = 1 + max(insn.address for insn in module.instructions)
    samples = [data.Sample(kernel, kernel.symbols[name]) for name in FUNCTIONS + ["at_boot"]]
    samples += [data.Sample(module, module.symbols[name]) for name in FUNCTIONS]
    # The module's .text.unlikely is loaded at the next multiple of 64 after its .text.
    samples.append(data.Sample(module, text_end + -text_end % 64))
    data.write(Path("perf.data"), samples)
    Path("kallsyms").write_text("".join(f"{kernel.symbols[name] + SLIDE:x} T {name}\n"
                                        for name in ["_text", "at_boot"] + FUNCTIONS[1:]))
    write_kcore_dir(Path("kcore_dir"), kernel, module)


main()
