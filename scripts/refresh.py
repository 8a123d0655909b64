#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Save edits of perf's own files, made in the build tree, in a topic patch."""

import argparse
import re
from pathlib import Path

import patches
from checkout import TOP, Failure, note, run_main
from patches import Patch, Snapshot, Step
from tree import Tree, edited


def choose_edits(tree: Tree, only: list[str]) -> list[str]:
    def is_meant(name: str, wanted: str) -> bool:
        return f"/{tree.work / name}".endswith("/" + wanted)

    names = edited(tree.build)
    for wanted in only:
        if not any(is_meant(name, wanted) for name in names):
            raise Failure(f"{wanted} has no edits in {tree.work}.")
    chosen = [name for name in names if not only or any(is_meant(name, wanted) for wanted in only)]
    if not chosen:
        raise Failure(f"nothing to save: no file of perf's was edited in {tree.work}.")
    for name in chosen:
        if re.search(rb"^<<<<<<< ", (tree.work / name).read_bytes(), re.M):
            raise Failure(f"resolve the <<<<<<< markers in {tree.work / name} first.")
    return chosen


def with_edits(tree: Tree, step: Step, names: list[str]) -> Snapshot:
    files = dict(step.after)
    for name in names:
        files[name], clean = patches.merge((tree.work / name).read_bytes(),
                                           (tree.laid / name).read_bytes(), files[name])
        if not clean:
            raise Failure(f"the edit of {name} touches lines of a patch that comes after "
                          f"{step.patch.path.name}.\nSave it in that patch or in a later one; "
                          "nothing was changed.")
    return files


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
    if patch.diff or patch.shared:
        patch.write()
    else:
        patch.path.unlink(missing_ok=True)
    note(f"  {'SAVE  ' if patch.path.exists() else 'REMOVE'}  {patch.path.relative_to(TOP)}")


def refresh(tree: Tree, name: str, message: str, only: list[str]) -> None:
    """Folds the edits into one patch, and keeps the context of the later ones true."""
    tree.lay(partly=True)
    names = choose_edits(tree, only)
    series = patches.read_all(tree.base)
    target = find_patch(tree.base, series, name, message)
    if target not in series:
        series = sorted(series + [target], key=lambda patch: patch.path)
    before = patches.pristine(tree.source, series, names)
    changed = []
    for step in patches.apply_all(series, before):
        patch, after = step.patch, step.after
        if patch.path >= target.path:
            after = with_edits(tree, step, names)
            if patch is target or not (step.rejects or patch.still_gives(before, after)):
                patch.rewrite(before, after)
                changed.append(patch)
        before = after
    for patch in changed:
        save(patch)
    tree.lay(partly=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base")
    parser.add_argument("source", type=Path, help="the pristine tree")
    parser.add_argument("build", type=Path)
    parser.add_argument("--patch", default="", help="the patch to refresh")
    parser.add_argument("--subject", default="")
    parser.add_argument("--body", default="")
    parser.add_argument("--files", nargs="*", default=[], help="save only these files' edits")
    args = parser.parse_args()
    tree = Tree(args.base, args.source, args.build)
    refresh(tree, args.patch, patches.commit_message(args.subject, args.body), args.files)
    tree.note_unsaved()


if __name__ == "__main__":
    run_main(main)
