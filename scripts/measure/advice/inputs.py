#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""inputs.py KIND: writes a seeded load for one of the real programs to standard output."""

import json
import random
import sys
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


if __name__ == "__main__":
    for line in globals()[sys.argv[1]]():
        print(line)
