#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Compares the arm64 lifter with what objdump says of the same words.

Branch targets and each access's address, size and direction must agree, and the
registers that we write must include those that the text names.  Our
micro-operations are also run on random values, and whatever they claim to know
must equal what the mnemonic computes.

usage: against-objdump.py LIFTER CODE     every instruction in a file of raw code
       against-objdump.py LIFTER          seeded random words
"""
import random
import re
import subprocess
import sys
import tempfile

ONES = (1 << 64) - 1
GENERAL = re.compile(r"[xw](\d+|zr)$|w?sp$")
UOP = re.compile(r"(?:(\w+) = )?([a-z]+)(\d+)([.\w]*) (.*)")
ATOMIC = re.compile(r"(cas|swp|(ld|st)(add|clr|eor|set|[su]max|[su]min))")
NO_RESULT = re.compile(r"(st|cb|tb[nz]|br|blr|ret|cc?m[pn]|tst|msr|rmif|setf|ctermeq|ctermne|"
                       r"wf[ie]t|wrffr)")


def signed(value, bits):
    value &= (1 << bits) - 1
    return value - (value >> (bits - 1) << bits)


def fit(value, bits, is_signed=False):
    return signed(value, bits) & ONES if is_signed else value & ((1 << bits) - 1)


def canonical(name):
    return "_" if name.endswith("zr") else "sp" if name.endswith("sp") else "x" + name[1:]


class Ours:
    """Runs lifted text.  A register that the lifter does not follow holds None."""

    def __init__(self, text, start):
        self.regs = dict(start)
        self.written = set()
        self.accesses = []
        self.items = text.split("; ")
        for item in self.items:
            if item.startswith("clobber"):
                for reg in item.split()[1:]:
                    self.write(reg, None)
            elif match := UOP.match(item):
                self.run(*match.groups())

    def write(self, reg, value):
        self.regs[reg] = value
        self.written.add(reg)

    def sum(self, text):
        total = 0
        for term, scale in re.findall(r"(-?\w+)(?:\*(-?\d+))?", text):
            value = self.regs[term] if term in self.regs else int(term, 0)
            if value is None:
                return None
            total += value * int(scale or 1)
        return total & ONES

    def run(self, dst, op, size, flags, operands):
        bits, is_signed, result = int(size) * 8, "signed" in flags, None
        if op in ("load", "store"):
            self.accesses.append((op, self.sum(re.search(r"\[(.*)\]", operands)[1]), int(size)))
        elif None not in (values := [self.sum(part) for part in operands.split(", ")]):
            a, b = values[0], values[-1]
            if op == "shr":
                result = (signed(a, bits) if is_signed else fit(a, bits)) >> b
            else:
                result = {"set": a, "and": a & b, "or": a | b, "xor": a ^ b, "mul": a * b}.get(op)
            if result is not None:
                result = fit(result, bits, is_signed)
        if dst:
            self.write(dst, result)


class Theirs:
    """One line of disassembly, with the values that its registers start with."""

    def __init__(self, mnemonic, text, start):
        self.name, self.text, self.start = mnemonic, text, start
        self.operands = re.findall(r"\{.*?\}(?:\[\d+\])?|\[.*?\]!?|[^, ][^,]*", text)
        self.memory = next((o for o in self.operands if o[0] == "["), None)
        self.zeroes_block = mnemonic == "dc" and self.operands[0] in ("zva", "gzva")

    def value(self, operand, modifier=None):
        if not GENERAL.match(operand):
            value, bits = int(operand.lstrip("#"), 0), 64
        else:
            bits = 32 if operand[0] == "w" else 64
            value = fit(self.start[canonical(operand)], bits)
        kind, _, count = (modifier or "lsl").partition(" #")
        count = int(count or 0)
        if kind[1:3] == "xt":
            return fit(value, 8 << "bhwx".index(kind[3]), kind[0] == "s") << count
        return {"lsl": value << count, "lsr": value >> count, "asr": signed(value, bits) >> count,
                "ror": value >> count | value << (bits - count)}[kind]

    def address(self):
        if not self.memory:
            return self.value(self.operands[-1])
        base, *rest = self.memory.strip("[]!").split(", ")
        return (self.value(base) + (self.value(*rest) if rest else 0)) & ONES

    def base_afterwards(self):
        """The base register and its new value, if there is write-back."""
        if not self.memory or not self.memory.endswith("!") and self.operands[-1] == self.memory:
            return None
        step = 0 if self.memory.endswith("!") else self.value(self.operands[-1])
        return re.match(r"\[(\w+)", self.memory)[1], (self.address() + step) & ONES

    def structure_bytes(self):
        first, last = (re.findall(r"v(\d+)\.(\d*)(\w)", self.operands[0])[i] for i in (0, -1))
        count = (int(last[0]) - int(first[0])) % 32 + 1
        lanes = 1 if self.name.endswith("r") else int(first[1] or 1)
        return count * lanes << "bhsd".index(first[2])

    def data_bytes(self):
        if self.zeroes_block:
            return 64
        data = self.operands[:self.operands.index(self.memory) if self.memory else -1]
        if self.name.startswith("prf"):
            return 1
        if data[0][0] == "{":
            return self.structure_bytes()
        if re.search("s[bhw]$", self.name) or data[-1][0] == "w" and self.name[-1] in "bh":
            one = 1 << "bhw".index(self.name[-1])
        else:
            one = {"w": 4, "x": 8}.get(data[-1][0]) or 1 << "bhsdq".index(data[-1][0])
        return one * 2 if re.match(r"casp|(ld|st)[alnxg]*p(sw)?$", self.name) else one

    def directions(self):
        if ATOMIC.match(self.name):
            return {"load", "store"}
        if self.name.startswith(("ld", "prf")):
            return {"load"}
        return {"store"} if self.name.startswith("st") or self.zeroes_block else set()

    def written(self):
        regs = [o for o in self.operands if GENERAL.match(o)]
        if self.name.startswith("casp") or re.match(r"ld[anx]*p(sw)?$", self.name):
            return regs[:2] if regs and regs[0] == self.operands[0] else []
        if ATOMIC.match(self.name) and not self.name.startswith("cas"):
            return regs[1:2]
        if NO_RESULT.match(self.name) and not re.match(r"stl?x[rp]", self.name):
            return []
        return regs[:1] if regs and regs[0] == self.operands[0] else []

    def result(self):
        """What an arithmetic instruction computes, or None if it is not listed here."""
        name, operands = self.name.rstrip("s"), self.operands
        if not all(re.match(r"[xw#0]|sp$|lsl|[la]sr|ror|[su]xt", o) for o in operands):
            return None
        modifier = operands[-1] if re.match(r"lsl|[la]sr|ror|[su]xt", operands[-1]) else None
        values = [self.value(o) for o in operands[:-2 if modifier else -1]]
        values.append(self.value(operands[-2], modifier) if modifier else self.value(operands[-1]))
        old, a, b, c = (values + [0, 0, 0])[:4]
        if re.match(r"[su]xt[bhw]", name):
            return self.value(operands[1], name)
        if name in ("lsl", "lsr", "asr") and operands[2][0] == "#":
            return self.value(operands[1], f"{name} #{b}")
        if re.match(r"[su]bf[xi]|bf[xi]", name):
            field = fit(a >> b if "x" in name else a, c, name[0] == "s")
            at = 0 if "x" in name else b
            return (old & ~(((1 << c) - 1) << at) if name[0] == "b" else 0) | field << at
        if re.match(r"[su]m(add|sub|ul|neg)l", name):
            a, b, name = fit(a, 32, name[0] == "s"), fit(b, 32, name[0] == "s"), name[1:-1]
        kept = old & ~self.value("#0xffff", modifier) if name == "movk" else 0
        return {"add": a + b, "sub": a - b, "neg": -a, "and": a & b, "orr": a | b, "eor": a ^ b,
                "bic": a & ~b, "orn": a | ~b, "eon": a ^ ~b, "mvn": ~a, "mov": a, "movz": a,
                "movn": ~a, "movk": kept | a, "adr": a, "adrp": a, "mul": a * b, "mneg": -a * b,
                "madd": c + a * b, "msub": c - a * b}.get(name)

    def flow(self):
        if re.match(r"b$|bl$|bc?\.|[ct]bn?z", self.name):
            kind = "jump" if re.match(r"b$|bc?\.(al|nv)", self.name) else "branch"
            target = self.value(self.operands[-1])
            return f"{'call' if self.name == 'bl' else kind} {hex(target) if target else 0}"
        if re.match(r"bl?r($|a)", self.name) and self.operands[0] != "xzr":
            return f"{'call' if self.name[1] == 'l' else 'jump'} {self.operands[0]}"
        return "return" if re.match(r"e?ret", self.name) else None


def compare_accesses(ours, theirs):
    if {op for op, _, _ in ours.accesses} != theirs.directions():
        return "direction"
    for direction in theirs.directions():
        end = theirs.address()
        for _, address, size in (a for a in ours.accesses if a[0] == direction):
            if address != end & ONES:
                return "address"
            end += size
        if end - theirs.address() != theirs.data_bytes():
            return "size"
    return None


def compare_registers(ours, theirs):
    named = {canonical(reg) for reg in theirs.written()} - {"_"}
    if not named <= ours.written:
        return "written registers"
    if "unlisted" in ours.items:
        return None
    if ours.accesses:
        base, value = theirs.base_afterwards() or (None, None)
        if base and base not in named and ours.regs[base] != value:
            return "write-back"
        extra = {reg for reg in ours.written if reg[0] != "t"} - named - {base}
        return "written registers" if extra else None
    for reg in named:
        expected = theirs.result()
        bits = 32 if theirs.operands[0][0] == "w" else 64
        if None not in (expected, ours.regs[reg]) and fit(ours.regs[reg] ^ expected, bits):
            return "value"
    return None


def compare(ours, theirs):
    if theirs.flow() and theirs.flow() not in ours.items:
        return "flow"
    if "unlisted" in ours.items:
        return compare_registers(ours, theirs)
    return compare_accesses(ours, theirs) or compare_registers(ours, theirs)


def words(path):
    if path is None:
        return random.Random(1).randbytes(4 * 60000)
    with open(path, "rb") as file:
        code = file.read()
    return b"".join(dict.fromkeys(code[i:i + 4] for i in range(0, len(code), 4)))


def main(lifter, path=None):
    code = words(path)
    lifted = subprocess.run([lifter], input=code, check=True, stdout=subprocess.PIPE)
    lines = lifted.stdout.decode().split("\n")
    with tempfile.NamedTemporaryFile(buffering=0) as file:
        file.write(code)
        listing = subprocess.check_output(["aarch64-linux-gnu-objdump", "-Dz", "-bbinary",
                                           "-maarch64", file.name], text=True)

    rng = random.Random(2)
    start = {reg: rng.getrandbits(64) for reg in [f"x{i}" for i in range(31)] + ["sp"]}
    start.update(_=0, image=0, thread=None, percpu=None, task=None)
    compared = different = 0
    for address, word, name, text in re.findall(r"(?m)^ *(\w+):\t(\w+) \t(\w[\w.]*)\t?([^/\n]*"
                                                r"(?:/[^/\n]+)*)", listing):
        line = lines[int(address, 16) // 4]
        ours = Ours(line, start)
        fault = compare(ours, Theirs(name, text.strip(), start))
        is_sve_or_tag = re.search(r"\bz\d", text) or name.endswith("g")
        if not fault and path and "unlisted" in ours.items and not is_sve_or_tag:
            fault = "unlisted"
        compared += 1
        if fault:
            different += 1
            print(f"{fault}: {name}: {word} {text.strip()}: {line}")
    print(f"{compared} compared, {different} different")
    return 1 if different or not compared else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
