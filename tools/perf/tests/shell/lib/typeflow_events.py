# SPDX-License-Identifier: GPL-2.0
"""Writes ./perf.data with events that typeflow_data.py lacks.

usage: python3 typeflow_events.py hybrid BINARY SAMPLE...   the cycles of two kinds of core
       python3 typeflow_events.py spe BINARY SAMPLE...      a trace of Arm SPE, with loads that hit
"""

import struct
import sys
from pathlib import Path

import typeflow_data as data

SPE_PMU, AUXTRACE_OF_SPE = 8, 4
RECORD_AUXTRACE_INFO, RECORD_AUXTRACE, FEATURE_EVENT_DESC = 70, 71, 12
SAMPLE_TYPE, SAMPLE_ID_ALL = data.SAMPLE_IP | data.SAMPLE_TID | data.SAMPLE_ID, 1 << 18
RETIRED, L1_ACCESS, TLB_ACCESS = 2, 4, 16


def spe_record(sample):
    return struct.pack("<BQBBBHBQB", 0xb0, sample.binary.bias + sample.address, 0x49, 0, 0x52,
                       RETIRED | L1_ACCESS | TLB_ACCESS, 0xb2, 0x7000000, 0x01) * sample.count


def write_spe(samples):
    event = data.EVENTS["spe"] = data.Event(SPE_PMU, 0)
    trace = b"".join(map(spe_record, samples))
    trace = bytes(-len(trace) % 8) + trace
    section, features = data.data_section, data.features
    record, attribute = data.record, data.attribute
    data.Sample.records = lambda *_: b""
    # The decoder wants sample_id_all, and so a thread and an id at the end of the kernel's records.
    data.attribute = lambda event, _, ids: attribute(event, SAMPLE_TYPE, ids).replace(
        struct.pack("<3Q", SAMPLE_TYPE, 0, 0), struct.pack("<3Q", SAMPLE_TYPE, 0, SAMPLE_ID_ALL))
    data.record = lambda kind, misc, body: record(
        kind, misc, body + bytes(-len(body) % 8) + struct.pack("<iiQ", data.PID, data.PID, 1))
    data.data_section = lambda *args: b"".join([
        record(RECORD_AUXTRACE_INFO, 0, struct.pack("<IIQQ", AUXTRACE_OF_SPE, 0, SPE_PMU, 0)),
        section(*args),
        record(RECORD_AUXTRACE, 0, struct.pack("<3Q2Ii4x", len(trace), 0, 0, 0, data.PID, -1)),
        trace])
    description = (struct.pack("<II", 1, 128) + data.attribute(event, 0, 0)[:128] +
                   struct.pack("<I", 1) + data.string("arm_spe_0//") + struct.pack("<Q", 1))
    data.features = lambda *args: dict(sorted({**features(*args),
                                               FEATURE_EVENT_DESC: description}.items()))
    data.write(Path("perf.data"), samples, ["spe"])


def write_hybrid(samples):
    for name, pmu in ("core", 4), ("atom", 10):
        data.EVENTS[name] = data.Event(0, pmu << 32, precise=3, exact=True)
    data.write(Path("perf.data"), samples, ["core", "atom"])


def main():
    kind, path, *places = sys.argv[1:]
    binaries = {path: data.Binary(Path(path))}
    samples = [sample for place in places for sample in data.parse_sample(place, binaries)]
    (write_spe if kind == "spe" else write_hybrid)(samples)


if __name__ == "__main__":
    main()
