# SPDX-License-Identifier: GPL-2.0
"""The topic patches of one base: read, apply, merge and rewrite them.

A patch is a subject, a body and a unified diff of files that perf already has.
Patches apply in the order of their names.  Everything here works on snapshots,
which hold only the files that some patch touches.

The newest base has all the patches.  An older one takes those hunks of them that
apply, and a patch of the same name there has only what it needs besides.  Its
file `skipped` names the patches of which it takes nothing.
"""

import re
import subprocess
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable

from checkout import TOP, Failure

# Lines of context that may differ, so that a patch outlives the base's stable updates.
FUZZ = 2

Snapshot = dict[str, bytes]


@dataclass
class Patch:
    path: Path
    message: str
    diff: bytes
    # The newest base's diff of this name, which comes first.
    shared: bytes = b""

    @classmethod
    def read(cls, path: Path) -> "Patch":
        text = path.read_bytes()
        start = re.search(rb"^(diff --git|---) a/", text, re.M)
        at = start.start() if start else len(text)
        if not start and text != b"---\n":
            raise Failure(f"{path} holds no diff.")
        message = text[:at].decode().strip().removesuffix("---").strip()
        return cls(path, message.removeprefix("Subject: "), text[at:])

    def write(self) -> None:
        head = "" if self.shared else f"Subject: {self.message}\n"
        self.path.write_bytes(f"{head}---\n".encode() + self.diff)

    def files(self) -> list[str]:
        return list(dict.fromkeys(files_of(self.shared) + files_of(self.diff)))

    def still_gives(self, before: Snapshot, after: Snapshot) -> bool:
        """Whether the diff can stay."""
        step = apply(self, before, fuzz=0)
        return not step.rejects and step.after == after

    def rewrite(self, before: Snapshot, after: Snapshot) -> None:
        self.diff = diff(run_patch(self.shared, before, FUZZ)[0], after)


@dataclass
class Step:
    """One patch, the files after it, and the hunks that did not apply."""
    patch: Patch
    after: Snapshot
    rejects: str


def fill(paragraph: str) -> str:
    return textwrap.fill(paragraph, 72, break_on_hyphens=False)


def commit_message(subject: str, body: str) -> str:
    if body and not subject:
        raise Failure("BODY needs a SUBJECT.")
    return "\n\n".join([subject, *map(fill, body.split("\n\n"))]).strip()


def files_of(diff: bytes) -> list[str]:
    return [name.decode() for name in re.findall(rb"^\+\+\+ b/(\S+)", diff, re.M)]


def read_all(base: str) -> list[Patch]:
    folder = TOP / "patches" / base
    newest = max((path.parent for path in (TOP / "patches").glob("*/debian-suite")),
                 key=lambda path: [int(part) for part in path.name.split(".")])
    found = {path.name: Patch.read(path) for path in folder.glob("*.patch")}
    skipped = (folder / "skipped").read_text().split() if (folder / "skipped").exists() else []
    for shared in map(Patch.read, newest.glob("*.patch") if folder != newest else []):
        name = shared.path.name
        if shared.path.stem in skipped:
            continue
        own = found.setdefault(name, Patch(folder / name, shared.message, b""))
        own.message, own.shared = own.message or shared.message, shared.diff
    return [found[name] for name in sorted(found)]


def pristine(source: Path, patches: list[Patch], extra: Iterable[str] = ()) -> Snapshot:
    """The unpatched text of every file that the patches touch, and of the extra ones."""
    files = {name: (source / name).read_bytes() for name in extra}
    for patch in patches:
        for name in patch.files():
            if (source / name).is_file():
                files[name] = (source / name).read_bytes()
            elif name in files_of(patch.diff):
                raise Failure(f"{patch.path} changes {name}, which {source} does not have.\n"
                              "New files go under tools/, not in a patch.")
    return files


def write_snapshot(folder: Path, files: Snapshot) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text)


def run_patch(diff: bytes, before: Snapshot, fuzz: int) -> tuple[Snapshot, str]:
    """The files with the hunks that apply, and the others."""
    if not diff:
        return before, ""
    names = [name for name in files_of(diff) if name in before]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_snapshot(folder, {name: before[name] for name in names})
        result = subprocess.run(["patch", "-p1", "--silent", "--force", f"--fuzz={fuzz}",
                                 "--reject-file=rejects"],
                                input=diff, cwd=folder, capture_output=True)
        after = before | {name: (folder / name).read_bytes() for name in names}
        rejects = b""
        if (folder / "rejects").exists():
            rejects = (folder / "rejects").read_bytes()
        elif result.returncode:
            rejects = result.stdout + result.stderr
    return after, rejects.decode(errors="replace")


def apply(patch: Patch, before: Snapshot, fuzz: int = FUZZ) -> Step:
    """A base's own patch, even one without a diff, makes up for the shared hunks that fail."""
    between, unshared = run_patch(patch.shared, before, FUZZ)
    after, rejects = run_patch(patch.diff, between, fuzz)
    return Step(patch, after, rejects if patch.path.exists() else unshared)


def apply_all(patches: list[Patch], files: Snapshot) -> list[Step]:
    steps = []
    for patch in patches:
        steps.append(apply(patch, files))
        files = steps[-1].after
    return steps


def diff(before: Snapshot, after: Snapshot) -> bytes:
    text = b""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in sorted(name for name in after if after[name] != before[name]):
            write_snapshot(folder, {"a": before[name], "b": after[name]})
            text += subprocess.run(["diff", "-up", f"--label=a/{name}", f"--label=b/{name}",
                                    "a", "b"], cwd=folder, capture_output=True).stdout
    return text


def merge(ours: bytes, ancestor: bytes, theirs: bytes) -> tuple[bytes, bool]:
    """Both sides' changes to the ancestor, and whether they went in without a conflict."""
    if ours in (ancestor, theirs):
        return theirs, True
    if theirs == ancestor:
        return ours, True
    with tempfile.TemporaryDirectory() as scratch:
        write_snapshot(Path(scratch), {"edited": ours, "old": ancestor, "patches": theirs})
        result = subprocess.run(["git", "merge-file", "-p", "edited", "old", "patches"],
                                cwd=scratch, capture_output=True)
    if not 0 <= result.returncode <= 127:
        raise Failure("git merge-file failed: " + result.stderr.decode())
    return result.stdout, result.returncode == 0
