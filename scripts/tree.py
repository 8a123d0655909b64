#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Keep the build tree equal to the base, plus the patches, plus our own files.

BUILD/linux is the tree that is compiled.  Our own files are links into the
checkout.  BUILD/laid holds perf's files as they were last laid, so whatever
differs from it is somebody's edit: that is kept, merged with newer patches,
and saved by refresh.py.  Only files whose text changes are written.
"""

import argparse
import filecmp
import hashlib
import os
import re
import shutil
from pathlib import Path

import patches
from checkout import LITTER, TOP, Failure, note, own_files, run_main, walk
from patches import Step

VERSION_FILE = "PERF-VERSION-FILE"


def base_files(source: Path) -> set[str]:
    """What perf's MANIFEST lists, less the products of a build in that tree."""
    patterns = (source / "tools/perf/MANIFEST").read_text().split()
    roots = [str(path.relative_to(source)) for pattern in patterns for path in source.glob(pattern)]
    return {name for root in roots for name in walk(source, root)
            if not name.endswith((".o", ".a", ".o.cmd", ".o.d")) and
            os.path.exists(f"{source}/{name}")}


def version(source: Path) -> str:
    """Names both the base and typeflow, as in 7.3.8+typeflow.1.0."""
    fields = re.findall(r"^(?:VERSION|PATCHLEVEL|SUBLEVEL) = (\d+)",
                        (source / "Makefile").read_text(), re.M)
    ours = re.findall(r"^VERSION := (\S+)", (TOP / "Makefile").read_text(), re.M)
    return f"{'.'.join(fields)}+typeflow.{ours[0]}"


def same(first: str, second: str) -> bool:
    return os.path.exists(first) and os.path.exists(second) and filecmp.cmp(first, second)


def edited(build: Path) -> list[str]:
    work, laid = build / "linux", build / "laid"
    return sorted(name for name in walk(laid) if os.path.exists(f"{work}/{name}") and
                  not same(f"{work}/{name}", f"{laid}/{name}"))


def listing(build: Path, names: list[str]) -> str:
    return "".join(f"\n  {build}/linux/{name}" for name in names)


def unsaved(build: Path) -> str:
    """A message that names the edits, or nothing if there are none."""
    names = listing(build, edited(build))
    return names and "these edits are in no patch yet (make refresh PATCH=...):" + names


class Tree:
    def __init__(self, base: str, source: Path, build: Path) -> None:
        self.base = base
        self.source = source
        self.build = build
        self.work = build / "linux"
        self.laid = build / "laid"
        self.fingerprint = build / "fingerprint"

    def put(self, name: str, text: bytes) -> bool:
        """Lays one file, keeping any edit.  False if the two conflict."""
        work, laid = self.work / name, self.laid / name
        merged, clean = text, True
        if work.exists() and laid.exists():
            merged, clean = patches.merge(work.read_bytes(), laid.read_bytes(), text)
        for path, wanted in ((work, merged), (laid, text)):
            if not path.exists() or path.read_bytes() != wanted:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(wanted)
        return clean

    def put_pristine(self, name: str) -> bool:
        source, work, laid = (f"{root}/{name}" for root in (self.source, self.work, self.laid))
        if not os.path.exists(laid):
            for path in (work, laid):
                os.makedirs(os.path.dirname(path), exist_ok=True)
                shutil.copy2(source, path)
                os.chmod(path, os.stat(path).st_mode | 0o200)
        elif not same(source, laid) or not os.path.exists(work):
            clean = self.put(name, Path(source).read_bytes())
            shutil.copymode(laid, work)
            return clean
        return True

    def link_own(self, name: str) -> None:
        link = self.work / name
        target = os.path.relpath(TOP / name, link.parent)
        if link.is_symlink() and os.readlink(link) == target:
            return
        if link.exists() and not link.is_symlink() and not same(str(link), str(TOP / name)):
            raise Failure(f"{link} should be a link to {name}, but is a file with other text.\n"
                          f"Move it over {name} to keep that text, or delete it.")
        link.unlink(missing_ok=True)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(target)

    def prune(self, wanted: set[str]) -> None:
        for name in sorted(set(walk(self.work)) - wanted):
            work, laid = self.work / name, self.laid / name
            if work.is_symlink() or same(str(work), str(laid)):
                work.unlink()
                laid.unlink(missing_ok=True)
            elif not LITTER.search(name):
                note(f"note: {work} is in no patch; a new file belongs at {name} in the checkout.")

    def write_fingerprint(self, names: set[str]) -> None:
        """Changes BUILD/fingerprint when any input does, so that make can skip perf's build."""
        stats = ((name, os.stat(f"{self.work}/{name}").st_mtime_ns) for name in sorted(names))
        digest = hashlib.sha256(repr(list(stats)).encode()).hexdigest()
        if not self.fingerprint.exists() or self.fingerprint.read_text() != digest:
            self.fingerprint.write_text(digest)

    def lay(self, partly: bool = False) -> None:
        series = patches.read_all(self.base)
        steps = patches.apply_all(series, patches.pristine(self.source, series))
        self.check_rejects(steps, partly)
        patched = dict(steps[-1].after) if steps else {}
        patched[VERSION_FILE] = f'#define PERF_VERSION "{version(self.source)}"\n'.encode()
        theirs, ours = base_files(self.source), own_files()
        for name in theirs.intersection(ours):
            raise Failure(f"{name} is one of perf's own files: change it with a patch.")

        conflicts = [name for name in theirs - patched.keys() if not self.put_pristine(name)]
        for name, text in patched.items():
            if name in theirs and not (self.laid / name).exists():
                self.put_pristine(name)
            if not self.put(name, text):
                conflicts.append(name)
        for name in ours:
            self.link_own(name)
        wanted = theirs.union(patched, ours)
        self.prune(wanted)
        self.write_fingerprint(wanted)
        if conflicts:
            raise Failure("your edits conflict with newer patches.  Both are kept: resolve the "
                          "<<<<<<< markers in" + listing(self.build, conflicts))

    def check_rejects(self, steps: list[Step], partly: bool) -> None:
        for step in (step for step in steps if step.rejects):
            note(f"These hunks of {step.patch.path.relative_to(TOP)} do not apply:\n{step.rejects}")
            if not partly:
                raise Failure(f"{step.patch.path.name} does not apply to {self.source}.\n"
                              f"Use an unmodified Linux {self.base}, or mend the patch:\n"
                              f"  make tree BASE={self.base} PARTLY=1\n"
                              f"  (make the changes above in {self.work})\n"
                              f"  make refresh BASE={self.base} PATCH={step.patch.path.stem}")

    def note_unsaved(self) -> None:
        if text := unsaved(self.build):
            note("note: " + text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    actions = parser.add_subparsers(dest="action", required=True)
    lay = actions.add_parser("lay")
    lay.add_argument("base")
    lay.add_argument("source", type=Path, help="the pristine tree")
    lay.add_argument("build", type=Path)
    lay.add_argument("--partly", action="store_true", help="lay the hunks that do apply")
    actions.add_parser("check-saved").add_argument("builds", nargs="*", type=Path)
    args = parser.parse_args()

    if args.action == "lay":
        tree = Tree(args.base, args.source, args.build)
        tree.lay(args.partly)
        tree.note_unsaved()
    elif text := "\n".join(filter(None, map(unsaved, args.builds))):
        raise Failure(text)


if __name__ == "__main__":
    run_main(main)
