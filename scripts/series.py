#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Write the series for the mailing list, from the topic patches and our own files.

patches/series.ini says which commit adds which of our files, and where a part
begins.  Three things are worked out here, so that each commit builds: a file
goes with the patch that names its object in one of perf's Build files; a header
comes no later than its first user; and our own Build files grow line by line.
"""

import argparse
import configparser
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

import patches
from patches import TOP, Failure, Snapshot
from tree import commit_message, own_files, same

PLAN = "patches/series.ini"
PERF = "tools/perf/"
TRAILER = "Assisted-by: LLM"
BUILT_LATER = "These files join the build with those of the next patches, which they call."


@dataclass
class Commit:
    name: str
    message: str
    patched: Snapshot = field(default_factory=dict)
    added_lines: dict[str, str] = field(default_factory=dict)
    own: set[str] = field(default_factory=set)
    built_later: bool = False


@dataclass
class Part:
    title: str
    blurb: str
    commits: list[Commit]


def added_lines(diff: bytes) -> dict[str, str]:
    pieces = re.split(r"^\+\+\+ b/(\S+).*\n", diff.decode(errors="replace"), flags=re.M)
    return {name: "\n".join(re.findall(r"^\+(.*)", text, re.M))
            for name, text in zip(pieces[1::2], pieces[2::2])}


def read_commits(plan: configparser.ConfigParser, steps: list[patches.Step]) -> list[Commit]:
    commits = {}
    for step in steps:
        if step.rejects:
            raise Failure(f"{step.patch.path} does not apply.")
        patched = {name: step.after[name] for name in step.patch.files()}
        commits[step.patch.path.stem] = Commit(step.patch.path.stem, step.patch.message, patched,
                                               added_lines(step.patch.diff))
    for name in plan.sections():
        if "subject" in plan[name]:
            later = plan[name].get("built") == "later"
            body = plan[name].get("body", "") + (f"\n\n{BUILT_LATER}" if later else "")
            commits[name] = Commit(name, commit_message(plan[name]["subject"], body),
                                   built_later=later)
        elif "files" in plan[name] and name not in commits:
            raise Failure(f"[{name}] of {PLAN} has no subject, and no patch has that name.")
    for commit in commits.values():
        if "\n\n" not in commit.message:
            raise Failure(f"{commit.name} has no body that says why it is needed.")
    return [commits[name] for name in sorted(commits)]


def beside(name: str, other: str) -> str:
    return os.path.normpath(os.path.join(os.path.dirname(name), other))


def needs(name: str, text: str) -> set[str]:
    """The files that these lines of that file may need in order to build."""
    if Path(name).name == "Build":
        return {beside(name, f"{stem}.c") for stem in re.findall(r"([\w/-]+)\.o\b", text)}
    return {beside(folder, header) for header in re.findall(r'#\s*include "(.+?)"', text)
            for folder in (name, PERF, PERF + "util/")}


def assign_files(plan: configparser.ConfigParser, commits: list[Commit], ours: list[str]) -> None:
    left = {name for name in ours if Path(name).name != "Build"}
    for commit in commits:
        patterns = plan.get(commit.name, "files", fallback="").split()
        wanted = {name for name in left if any(fnmatch(name, PERF + glob) for glob in patterns)}
        for name, text in commit.added_lines.items():
            wanted |= needs(name, text)
        while wanted := wanted & left:
            commit.own |= wanted
            left -= wanted
            wanted = set().union(*(needs(name, (TOP / name).read_text(errors="replace"))
                                   for name in wanted if name.endswith((".c", ".h"))))
        if not commit.own and not commit.patched:
            raise Failure(f"[{commit.name}] of {PLAN} matches no file that is left for it.")
    if left:
        raise Failure(f"these files are in no patch of the series; add them to {PLAN}:\n  " +
                      "\n  ".join(sorted(left)))


def build_file(name: str, present: set[str], ours: list[str]) -> bytes:
    """One of our Build files, less the objects and folders that are still to come."""
    def is_ready(word: str) -> bool:
        path = beside(name, word.removesuffix(".o"))
        if word.endswith("/"):
            return any(file.startswith(path + "/") and file.endswith(".c") for file in present)
        return path + ".c" in present or path + ".c" not in ours

    kept = []
    for line in (TOP / name).read_text().splitlines():
        target, plus, objects = line.partition(" += ")
        if plus and target.startswith("perf-") and not all(map(is_ready, objects.split())):
            line = target + plus + " ".join(filter(is_ready, objects.split()))
        if not line.endswith(" += "):
            kept.append(line)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).rstrip().encode() + b"\n"


def split_parts(plan: configparser.ConfigParser, commits: list[Commit]) -> list[Part]:
    starts = sorted(name for name in plan.sections() if "part" in plan[name])
    parts = [Part(plan[start]["part"], plan[start]["blurb"],
                  [commit for commit in commits if start <= commit.name < end])
             for start, end in zip(starts, starts[1:] + ["~"])]
    if sum(len(part.commits) for part in parts) != len(commits):
        raise Failure(f"{commits[0].name} comes before the first part in {PLAN}.")
    return [part for part in parts if part.commits]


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
        self.ours = own_files()
        self.present: set[str] = set()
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
        patches.write_snapshot(self.folder, commit.patched)
        for name in commit.own:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(TOP / name, self.folder / name)
        self.present |= commit.own
        if not commit.built_later:
            self.write_build_files()
        self.commit(f"{commit.message}\n\n{TRAILER}")

    def write_build_files(self) -> None:
        for name in (name for name in self.ours if Path(name).name == "Build"):
            if any(file.startswith(name.removesuffix("Build")) for file in self.present):
                (self.folder / name).write_bytes(build_file(name, self.present, self.ours))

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
    plan = configparser.ConfigParser(interpolation=None)
    plan.read_string((TOP / PLAN).read_text(), PLAN)
    topics = patches.read_all(base)
    pristine = patches.pristine(source, topics)
    commits = read_commits(plan, patches.apply_all(topics, pristine))
    assign_files(plan, commits, own_files())
    parts = split_parts(plan, commits)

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
            if not same(str(history / name), str(TOP / name)):
                raise Failure(f"the series does not end with {name} as it is in the checkout.")
        shutil.rmtree(output, ignore_errors=True)
        shutil.move(mails, output)
    print(f"{output}: {len(commits)} patches in {len(parts)} parts")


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
    except (Failure, OSError, configparser.Error) as failure:
        sys.exit(f"error: {failure}")
