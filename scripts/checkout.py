# SPDX-License-Identifier: GPL-2.0
"""What the Python scripts share: the checkout's files, and how they speak to the user."""

import os
import re
import sys
from pathlib import Path
from typing import Callable, Iterator

TOP = Path(__file__).resolve().parent.parent
LITTER = re.compile(r"(^|/)(__pycache__/|\.|perf\.data)|(~|\.orig|\.rej)$")


class Failure(Exception):
    """Something that the user must mend; the text says what and how."""


def note(text: str) -> None:
    print(text, file=sys.stderr)


def run_main(main: Callable[[], None]) -> None:
    try:
        main()
    except (Failure, OSError) as failure:
        sys.exit(f"error: {failure}")


def walk(root: Path, under: str = ".") -> Iterator[str]:
    """The names, relative to root, of the files at or under root/under."""
    if (root / under).is_file():
        yield under
    for folder, _, names in os.walk(root / under):
        prefix = os.path.relpath(folder, root) + "/"
        yield from ((prefix + name).removeprefix("./") for name in names)


def own_files() -> list[str]:
    return sorted(name for name in walk(TOP, "tools") if not LITTER.search(name))
