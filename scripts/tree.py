#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Keep the build tree equal to the base, plus the patches, plus our own files.

BUILD/linux is the tree that is compiled.  Our own files are links into the
checkout.  BUILD/laid holds perf's files as they were last laid, so whatever
differs from it is somebody's edit: that is kept, merged with newer patches,
and saved by `refresh`.  Only files whose text changes are written.
"""

import argparse
import filecmp
import hashlib
import os
import re
import shutil
import sys
from pathlib import Path

import patches
from checkout import LITTER, TOP, Failure, note, own_files, walk
from patches import Patch, Snapshot, Step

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


class Tree:
    def __init__(self, base: str, source: Path, build: Path) -> None:
        self.base = base
        self.source = source
        self.work = build / "linux"
        self.laid = build / "laid"
        self.fingerprint = build / "fingerprint"

    def edited(self) -> list[str]:
        return sorted(name for name in walk(self.laid) if os.path.exists(f"{self.work}/{name}") and
                      not same(f"{self.work}/{name}", f"{self.laid}/{name}"))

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
                          "<<<<<<< markers in\n" + self.listing(conflicts))

    def check_rejects(self, steps: list[Step], partly: bool) -> None:
        for step in (step for step in steps if step.rejects):
            note(f"These hunks of {step.patch.path.relative_to(TOP)} do not apply:\n{step.rejects}")
            if not partly:
                raise Failure(f"{step.patch.path.name} does not apply to {self.source}.\n"
                              f"Use an unmodified Linux {self.base}, or mend the patch:\n"
                              f"  make tree BASE={self.base} PARTLY=1\n"
                              f"  (make the changes above in {self.work})\n"
                              f"  make refresh BASE={self.base} PATCH={step.patch.path.stem}")

    def listing(self, names: list[str]) -> str:
        return "\n".join(f"  {self.work / name}" for name in names)

    def choose_edits(self, only: list[str]) -> list[str]:
        edited = self.edited()
        for wanted in only:
            if not any(f"/{self.work / name}".endswith("/" + wanted) for name in edited):
                raise Failure(f"{wanted} has no edits in {self.work}.")
        chosen = [name for name in edited if not only or
                  any(f"/{self.work / name}".endswith("/" + wanted) for wanted in only)]
        if not chosen:
            raise Failure(f"nothing to save: no file of perf's was edited in {self.work}.")
        for name in chosen:
            if re.search(rb"^<<<<<<< ", (self.work / name).read_bytes(), re.M):
                raise Failure(f"resolve the <<<<<<< markers in {self.work / name} first.")
        return chosen

    def with_edits(self, step: Step, names: list[str]) -> Snapshot:
        files = dict(step.after)
        for name in names:
            files[name], clean = patches.merge((self.work / name).read_bytes(),
                                               (self.laid / name).read_bytes(), files[name])
            if not clean:
                raise Failure(f"the edit of {name} touches lines of a patch that comes after "
                              f"{step.patch.path.name}.\nSave it in that patch or in a later one; "
                              "nothing was changed.")
        return files

    def refresh(self, name: str, message: str, only: list[str]) -> None:
        """Folds the edits into one patch, and keeps the context of the later ones true."""
        self.lay(partly=True)
        names = self.choose_edits(only)
        series = patches.read_all(self.base)
        target = find_patch(self.base, series, name, message)
        if target not in series:
            series = sorted(series + [target], key=lambda patch: patch.path)
        before = patches.pristine(self.source, series, names)
        changed = []
        for step in patches.apply_all(series, before):
            patch, after = step.patch, step.after
            if patch.path >= target.path:
                after = self.with_edits(step, names)
                if patch is target or not (step.rejects or patch.still_gives(before, after)):
                    patch.diff = patches.diff(before, after)
                    changed.append(patch)
            before = after
        for patch in changed:
            save(patch)
        self.lay(partly=True)


def find_patch(base: str, series: list[Patch], name: str, message: str) -> Patch:
    stem = Path(name).name.removesuffix(".patch")
    for patch in series:
        if stem in (patch.path.stem, *patch.path.stem.split("-", 1)):
            patch.message = message or patch.message
            return patch
    if not re.fullmatch(r"\d{3}-[\w.-]+", stem) or not message:
        raise Failure(f"patches/{base} has no patch '{stem}'.  To start one:\n"
                      "  make refresh PATCH=NNN-topic SUBJECT='perf report: Do this' BODY='Why.'")
    return Patch(TOP / "patches" / base / f"{stem}.patch", message, b"")


def save(patch: Patch) -> None:
    if patch.diff:
        patch.write()
    else:
        patch.path.unlink(missing_ok=True)
    note(f"  {'SAVE  ' if patch.diff else 'REMOVE'}  {patch.path.relative_to(TOP)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["lay", "refresh", "check-saved"])
    parser.add_argument("base")
    parser.add_argument("source", type=Path, help="the pristine tree")
    parser.add_argument("build", type=Path)
    parser.add_argument("--partly", action="store_true", help="lay the hunks that do apply")
    parser.add_argument("--patch", default="", help="the patch to refresh")
    parser.add_argument("--subject", default="")
    parser.add_argument("--body", default="")
    parser.add_argument("--files", nargs="*", default=[], help="save only these files' edits")
    args = parser.parse_args()
    tree = Tree(args.base, args.source, args.build)

    if args.action == "refresh":
        tree.refresh(args.patch, patches.commit_message(args.subject, args.body), args.files)
    elif args.action == "lay":
        tree.lay(args.partly)
    if edited := tree.edited():
        text = f"these edits are in no patch yet (make refresh PATCH=...):\n{tree.listing(edited)}"
        if args.action == "check-saved":
            raise Failure(text)
        note("note: " + text)


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError) as failure:
        sys.exit(f"error: {failure}")
