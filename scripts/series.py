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
from checkout import TOP, Failure, own_files, run_main
from patches import Snapshot
from plan import Commit, Part, read_parts

TRAILER = "Assisted-by: LLM"
RULES = "tools/perf/util/typeflow/answer/rules.c"


def figures() -> str:
    """The README's figures as the text of a mail, which has short lines and no links."""
    found = re.search(r"^## Figures\n(.*?)^## ", (TOP / "README.md").read_text(), re.M | re.S)
    if not found:
        raise Failure("README.md has no section '## Figures' for the cover letter.")
    text = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", found[1].strip())
    return "\n\n".join(block if block.startswith("|") else patches.fill(block)
                       for block in text.split("\n\n"))


def gains(before: Snapshot, after: Snapshot) -> str:
    """The measured gain of each rule that a commit adds."""
    table = [row.split() for row in (TOP / "patches/rule-gains.txt").read_text().splitlines()[2:]]
    rows = [f"  {row[0]:<22}{row[-1]:>14}" for row in table[1:]
            if (name := f'"{row[0]}"'.encode()) in after.get(RULES, b"")
            and name not in before.get(RULES, b"")]
    heading = (f"Of {table[0][-1]} instructions that the compiler has labelled, a rule adds "
               "this many exact/wrong answers to those of all the others:")
    return f"\n\n{patches.fill(heading)}\n\n" + "\n".join(rows) if rows else ""


def cover_text(parts: list[Part], number: int) -> str:
    this = parts[number]
    text = patches.fill(this.blurb)
    text += f"\n\nThis is part {number}. Each part needs those before it, and none after it.\n"
    for at, part in enumerate(parts):
        text += f"\n{at:3}. {part.title} ({len(part.commits)})"
    if not this.letter:
        return text
    letter = (TOP / "patches" / this.letter).read_text().strip()
    return letter.replace("@FIGURES@", figures()).replace("@PARTS@", text)


class Repository:
    """A scratch history of just the files that the series touches."""

    def __init__(self, folder: Path, source: Path, files: Snapshot) -> None:
        self.folder, self.files = folder, files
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
        patches.write_snapshot(self.folder, commit.files)
        for name in commit.files.keys() & own_files():
            (self.folder / name).chmod((TOP / name).stat().st_mode | 0o200)
        self.commit(f"{commit.message}{gains(self.files, commit.files)}\n\n{TRAILER}")
        self.files = commit.files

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
    topics = patches.read_all(base)
    pristine = patches.pristine(source, topics)
    parts = read_parts(pristine, patches.apply_all(topics, pristine))

    with tempfile.TemporaryDirectory() as scratch:
        mails, history = Path(scratch, "mails"), Path(scratch, "history")
        mails.mkdir()
        history.mkdir()
        repository = Repository(history, source, pristine)
        for number, part in enumerate(parts):
            for commit in part.commits:
                repository.add(commit)
            repository.export(parts, number, prefix, mails)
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
