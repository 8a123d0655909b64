# SPDX-License-Identifier: GPL-2.0
"""The topic patches of one base: read, apply, merge and rewrite them.

A patch is a subject, a body and a unified diff of files that perf already has.
Patches apply in the order of their names.  Everything here works on snapshots,
which hold only the files that some patch touches.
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

    @classmethod
    def read(cls, path: Path) -> "Patch":
        text = path.read_bytes()
        start = re.search(rb"^(diff --git|---) a/", text, re.M)
        if not start:
            raise Failure(f"{path} holds no diff.")
        message = text[:start.start()].decode().strip().removesuffix("---").strip()
        return cls(path, message.removeprefix("Subject: "), text[start.start():])

    def write(self) -> None:
        # A link to another base's patch becomes a file; that base's patch stays as it is.
        self.path.unlink(missing_ok=True)
        self.path.write_bytes(f"Subject: {self.message}\n---\n".encode() + self.diff)

    def files(self) -> list[str]:
        return [name.decode() for name in re.findall(rb"^\+\+\+ b/(\S+)", self.diff, re.M)]

    def still_gives(self, before: Snapshot, after: Snapshot) -> bool:
        """Whether the diff can stay.  Only one that is shared between bases may need fuzz."""
        step = apply(self, before, fuzz=FUZZ if self.path.is_symlink() else 0)
        return not step.rejects and step.after == after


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


def read_all(base: str) -> list[Patch]:
    return [Patch.read(path) for path in sorted((TOP / "patches" / base).glob("*.patch"))]


def pristine(source: Path, patches: list[Patch], extra: Iterable[str] = ()) -> Snapshot:
    """The unpatched text of every file that the patches touch, and of the extra ones."""
    files = {name: (source / name).read_bytes() for name in extra}
    for patch in patches:
        for name in patch.files():
            if not (source / name).is_file():
                raise Failure(f"{patch.path} changes {name}, which {source} does not have.\n"
                              "New files go under tools/, not in a patch.")
            files[name] = (source / name).read_bytes()
    return files


def write_snapshot(folder: Path, files: Snapshot) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text)


def apply(patch: Patch, before: Snapshot, fuzz: int = FUZZ) -> Step:
    if not patch.diff:
        return Step(patch, before, "")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_snapshot(folder, {name: before[name] for name in patch.files()})
        result = subprocess.run(["patch", "-p1", "--silent", "--force", f"--fuzz={fuzz}",
                                 "--reject-file=rejects"],
                                input=patch.diff, cwd=folder, capture_output=True)
        after = before | {name: (folder / name).read_bytes() for name in patch.files()}
        rejects = b""
        if (folder / "rejects").exists():
            rejects = (folder / "rejects").read_bytes()
        elif result.returncode:
            rejects = result.stdout + result.stderr
    return Step(patch, after, rejects.decode(errors="replace"))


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
