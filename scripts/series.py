#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Write the series for the mailing list: commit the plan in a scratch history, and export that."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import patches
from checkout import TOP, Failure, own_files
from patches import Snapshot
from plan import Commit, Part, read_parts

TRAILER = "Assisted-by: LLM"


def cover_text(parts: list[Part], number: int) -> str:
    """The first part's letter tells the whole story, with the README's figures."""
    contents = "\n".join(f" {at}. {part.title} ({len(part.commits)} patches)"
                         for at, part in enumerate(parts, 1))
    text = textwrap.fill(parts[number - 1].blurb, 72)
    text += f"\n\nThis is part {number} of these; each applies on top of those before it.\n\n"
    if number > 1:
        return text + contents
    figures = re.search(r"^## Figures\n(.*?)^## ", (TOP / "README.md").read_text(), re.M | re.S)
    if not figures:
        raise Failure("README.md has no section '## Figures' for the cover letter.")
    unlinked = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", figures[1].strip())
    letter = (TOP / "patches/cover-letter.txt").read_text().strip()
    return letter.replace("@FIGURES@", unlinked).replace("@PARTS@", text + contents)


class Repository:
    """A scratch history of just the files that the series touches."""

    def __init__(self, folder: Path, source: Path, files: Snapshot) -> None:
        self.folder = folder
        self.git("init", "--quiet")
        patches.write_snapshot(folder, files)
        for name in files:
            (folder / name).chmod((source / name).stat().st_mode | 0o200)
        self.commit("base")

    def git(self, *args: str) -> str:
        name, address = re.findall(r"^M:\s*(.*) <(.*)>", (TOP / "MAINTAINERS").read_text(), re.M)[0]
        environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        return subprocess.run(["git", "-c", f"user.name={name}", "-c", f"user.email={address}",
                               *args], cwd=self.folder, env=environment, check=True,
                              stdout=subprocess.PIPE, text=True).stdout

    def commit(self, message: str) -> None:
        self.git("add", "--all", "--force")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)

    def add(self, commit: Commit) -> None:
        patches.write_snapshot(self.folder, commit.patched | commit.ours)
        for name in commit.ours:
            (self.folder / name).chmod((TOP / name).stat().st_mode | 0o200)
        self.commit(f"{commit.message}\n\n{TRAILER}")

    def export(self, parts: list[Part], number: int, prefix: str, output: Path) -> None:
        part = parts[number - 1]
        cover, *mails = self.git("format-patch", f"-{len(part.commits)}", "--cover-letter",
                                 f"--subject-prefix={prefix} part{number}", "--no-signature",
                                 "--no-renames", "--output-directory=.git/mails").split()
        for mail in mails:
            shutil.move(self.folder / mail, output / f"{number}-{Path(mail).name}")
        # Not named *.patch, since git am stops at a mail without a diff.
        (output / f"{number}-0000-cover-letter.txt").write_text(
            (self.folder / cover).read_text().replace("*** SUBJECT HERE ***", part.title)
            .replace("*** BLURB HERE ***", cover_text(parts, number)))


def write_series(base: str, source: Path, output: Path, prefix: str) -> None:
    topics = patches.read_all(base)
    pristine = patches.pristine(source, topics)
    parts = read_parts(patches.apply_all(topics, pristine))

    with tempfile.TemporaryDirectory() as scratch:
        mails, history = Path(scratch, "mails"), Path(scratch, "history")
        mails.mkdir()
        history.mkdir()
        repository = Repository(history, source, pristine)
        for number, part in enumerate(parts, 1):
            for commit in part.commits:
                repository.add(commit)
            repository.export(parts, number, prefix, mails)
        for name in own_files():
            if parts[-1].commits[-1].ours.get(name) != (TOP / name).read_bytes():
                raise Failure(f"the series does not end with {name} as it is in the checkout.")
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
    try:
        main()
    except (Failure, OSError) as failure:
        sys.exit(f"error: {failure}")
