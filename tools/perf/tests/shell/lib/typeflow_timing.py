# SPDX-License-Identifier: GPL-2.0
"""Writes the perf.data that a timer would give for two threads that write rx and tx.

usage: python3 typeflow_timing.py BINARY KIND OBJECTS TURN_US PERIOD_US [SAMPLES]

With the KIND "together" both use the same objects all the time.  With "swap" each has a set of
them for a turn, and with "mutex" they take turns on one set.  With "apart" each has its own.
"""

import random
import sys
from pathlib import Path

from typeflow_data import Binary, Sample, write


def main(path: str, kind: str, objects: int, turn: int, period: int, count: int = 2000) -> None:
    binary, rng, samples = Binary(Path(path)), random.Random(1), []
    for thread, function in enumerate(("add_rx", "add_tx")):
        place, time = binary.after(binary.accesses(function)[0]), 10**9
        for _ in range(count // 2):
            # Now and then a thread is held up, and its timer with it.
            time += 1000 * period + (rng.randrange(1000 * period) if rng.random() < 0.02 else 0)
            own_turn = (time // (1000 * turn) + thread) % 2
            if kind == "mutex" and not own_turn:
                continue
            which = {"swap": own_turn, "apart": thread}.get(kind, 0)
            start = 0x10000000 * (1 + which) + 64 * rng.randrange(objects)
            samples.append(Sample(binary, place, period=1000 * period, tid=1 + thread, time=time,
                                  regs=((5, start),)))
    write(Path("perf.data"), sorted(samples, key=lambda sample: sample.time or 0), ["cpu-clock"])


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], *map(int, sys.argv[3:]))
