#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""inputs.py KIND: writes a seeded load for one of the real programs to standard output."""

import json
import random
import sys
from itertools import count
from typing import Iterator

dice = random.Random(1)


def word(choices: int) -> str:
    return f"w{dice.randrange(choices) * 2654435761 % 2**32:x}"


def memcached() -> Iterator[str]:
    keys = 2000000
    for number in range(keys):
        yield f"set key:{number} 0 0 8 noreply\r\n{number:8}\r"
    for _ in range(80000):
        yield "get " + " ".join(f"key:{dice.randrange(keys)}" for _ in range(50)) + "\r"
    yield "shutdown graceful\r"


def ninja() -> Iterator[str]:
    yield "rule cc\n  command = cc $flags $in -o $out"
    for number in range(100000):
        headers = " ".join(f"gen/{dice.randrange(100000)}.h" for _ in range(20))
        yield f"build obj/{number}.o: cc src/{number}.c | {headers}\n  flags = -D{word(99)}"


def words() -> Iterator[str]:
    for _ in range(400000):
        yield " ".join(word(1000000) for _ in range(10))


def records() -> Iterator[str]:
    yield json.dumps({word(10**8): {"id": number, "tags": [word(999), word(999)], "cost": 1.5}
                      for number in range(300000)})


def xml() -> Iterator[str]:
    yield "<shop>"
    for number in range(300000):
        yield (f'<item id="{number}" kind="{word(9)}"><name>{word(10**6)}</name>'
               f"<cost>{dice.randrange(999)}</cost><note/></item>")
    yield "</shop>"


def miter() -> Iterator[str]:
    """Is a * b ever not b * a?  Two multipliers of 128 bits, as gates, in DIMACS."""
    bits = 128
    fresh = count(2)
    false = 1
    clauses: list[tuple[int, ...]] = [(-false,)]

    def both(x: int, y: int) -> int:
        out = next(fresh)
        clauses.extend([(-out, x), (-out, y), (out, -x, -y)])
        return out

    def differ(x: int, y: int) -> int:
        out = next(fresh)
        clauses.extend([(-out, x, y), (-out, -x, -y), (out, -x, y), (out, x, -y)])
        return out

    def product(left: list[int], right: list[int]) -> list[int]:
        total = [both(bit, right[0]) for bit in left] + [false] * bits
        for shift in range(1, bits):
            carry = false
            for place, bit in enumerate(left, shift):
                old, term = total[place], both(bit, right[shift])
                half = differ(old, term)
                total[place] = differ(half, carry)
                carry = -both(-both(old, term), -both(half, carry))
            total[bits + shift] = carry
        return total

    a, b = ([next(fresh) for _ in range(bits)] for _ in "ab")
    clauses.append(tuple(map(differ, product(a, b), product(b, a))))
    yield f"p cnf {next(fresh) - 1} {len(clauses)}"
    for clause in clauses:
        yield " ".join(map(str, (*clause, 0)))


def points() -> Iterator[str]:
    yield "3\n300000"
    for _ in range(300000):
        yield " ".join(f"{dice.random():.15f}" for _ in "xyz")


def markdown() -> Iterator[str]:
    for number in range(150000):
        yield (f"## {word(999)}\n\nSome *{word(10**6)}* and `{word(999)}`, see [{word(99)}]"
               f"[r{dice.randrange(150000)}].\n\n- {word(999)}\n- **{word(999)}**\n\n"
               f"[r{number}]: /{word(10**6)}\n")


def vocabulary() -> Iterator[str]:
    yield "<all>"
    for _ in range(2000000):
        yield f'<{word(300000)} {word(300000)}="1"/>'
    yield "</all>"


def lines() -> Iterator[str]:
    for _ in range(3000000):
        yield f"{word(10**6)} = {word(3)};"


def functions() -> Iterator[str]:
    yield "int f0(int x) { return x; }"
    for number in range(1, 300000):
        first, second = dice.randrange(number), dice.randrange(number)
        yield f"int f{number}(int x) {{ return f{first}(x + 1) * f{second}(x); }}"


def makefile() -> Iterator[str]:
    yield "all: " + " ".join(f"obj/{number}.o" for number in range(50000))
    for number in range(50000):
        headers = " ".join(f"gen/{dice.randrange(50000)}.h" for _ in range(20))
        yield f"obj/{number}.o: {headers}\n\tcc -c -o $@ $^\ngen/{number}.h:"


def macros() -> Iterator[str]:
    for _ in range(300000):
        yield f"define(`{word(300000)}', `{dice.randrange(999)}')dnl"
    for _ in range(200000):
        yield " ".join(word(400000) for _ in range(10))


if __name__ == "__main__":
    for line in globals()[sys.argv[1]]():
        print(line)
