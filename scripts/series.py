#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Write the series for the mailing list: commit the plan in a scratch history, and export that."""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import patches
from checkout import TOP, Failure, run_main
from patches import Snapshot
from plan import Checkout, Part, read_parts

TRAILER = "Assisted-by: LLM"


def cover_text(parts: list[Part], number: int) -> str:
    listing = "".join(f"\n{at:3}. {part.title}" for at, part in enumerate(parts))
    return (f"{parts[number].letter}\n\nThis is part {number}. Each part needs those before it, "
            f"and none after it.\n{listing}")


class Repository:
    """A scratch history of just the files that the series touches."""

    def __init__(self, folder: Path, source: Path, files: Snapshot) -> None:
        self.folder = folder
        self.git("init", "--quiet")
        self.write(files, source)
        self.commit("base")

    def git(self, *args: str) -> str:
        name, address = re.findall(r"^M:\s*(.*) <(.*)>", (TOP / "MAINTAINERS").read_text(), re.M)[0]
        environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        return subprocess.run(["git", "-c", f"user.name={name}", "-c", f"user.email={address}",
                               *args], cwd=self.folder, env=environment, check=True,
                              stdout=subprocess.PIPE, text=True).stdout

    def write(self, files: Snapshot, modes: Path) -> None:
        patches.write_snapshot(self.folder, files)
        for name in files:
            (self.folder / name).chmod((modes / name).stat().st_mode | 0o200)

    def commit(self, message: str) -> None:
        self.git("add", "--all", "--force")
        self.git("commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--message", message)

    def export(self, parts: list[Part], number: int, prefix: str, output: Path) -> None:
        part = parts[number]
        cover, *mails = self.git("format-patch", f"-{len(part.commits)}", "--cover-letter",
                                 f"--subject-prefix={prefix} part{number}", "--no-signature",
                                 "--no-renames", "--output-directory=.git/mails").split()
        for mail in mails:
            shutil.move(self.folder / mail, output / f"{number:02}-{Path(mail).name}")
        # Not named *.patch, since git am stops at a mail without a diff.
        (output / f"{number:02}-0000-cover-letter.txt").write_text(
            (self.folder / cover).read_text().replace("*** SUBJECT HERE ***", part.title)
            .replace("*** BLURB HERE ***", cover_text(parts, number)))


def write_series(base: str, source: Path, output: Path, prefix: str) -> None:
    hooks = patches.read_all(base)
    pristine = patches.pristine(source, hooks)
    parts = read_parts(patches.apply_all(hooks, pristine))
    checkout = Checkout()
    faults = []

    with tempfile.TemporaryDirectory() as scratch:
        mails, history = Path(scratch, "mails"), Path(scratch, "history")
        mails.mkdir()
        history.mkdir()
        repository = Repository(history, source, pristine)
        for number, part in enumerate(parts):
            for commit in part.commits:
                files = checkout.add(commit)
                faults += checkout.faults(commit, files)
                repository.write(files, TOP)
                if commit.hook:
                    repository.write({name: commit.hook.after[name] for name in pristine
                                      if name in commit.hook.patch.files()}, source)
                repository.commit(f"{commit.message}\n\n{TRAILER}")
            repository.export(parts, number, prefix, mails)
        if faults:
            raise Failure("\n  ".join(["these need what only a later patch brings:", *faults]))
        shutil.rmtree(output, ignore_errors=True)
        shutil.move(mails, output)
    print(f"{output}: parts of {', '.join(str(len(part.commits)) for part in parts)} patches")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base")
    parser.add_argument("source", type=Path, help="the pristine tree")
    parser.add_argument("output", type=Path)
    parser.add_argument("--prefix", default="PATCH", help="of each mail's subject")
    args = parser.parse_args()
    write_series(args.base, args.source, args.output, args.prefix)


if __name__ == "__main__":
    run_main(main)
