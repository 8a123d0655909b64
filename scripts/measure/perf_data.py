# SPDX-License-Identifier: GPL-2.0
"""Write a perf.data with a sample on each of some instructions."""

import sys
from pathlib import Path

from census import Site

sys.path.append(str(Path(__file__).resolve().parents[2] / "tools/perf/tests/shell/lib"))
import typeflow_data  # type: ignore  # noqa: E402


def write(path: Path, sampled: dict[Path, list[Site]]) -> None:
    """One precise sample for each site.  Its period, counted from 1, says which site it is."""
    samples = []
    for slot, (name, sites) in enumerate(sampled.items()):
        binary = typeflow_data.Binary(name, sites[0].in_kernel(), slot)
        samples += [typeflow_data.Sample(binary, site.address, period=period)
                    for period, site in enumerate(sites, 1)]
    typeflow_data.write(path, samples)
