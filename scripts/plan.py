# SPDX-License-Identifier: GPL-2.0
"""What each commit of the series holds, from the topic patches and patches/series.ini.

So that each commit builds, a file comes no later than the first that needs it,
and our own Build files and stubs grow with the files that they stand for.
"""

import configparser
import re
from dataclasses import dataclass, field
from fnmatch import fnmatch

import patches
from checkout import TOP, Failure, note, own_files
from needs import PERF, Needs, beside, is_build_file, is_stand_in, sources_of
from patches import Snapshot, commit_message

PLAN = "patches/series.ini"


@dataclass
class Edit:
    """Lines of one of our files that stand otherwise, or not at all, before some commit."""
    file: str
    before: str = ""
    after: str = ""


@dataclass
class Commit:
    name: str
    message: str
    patterns: list[str] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    patched: Snapshot = field(default_factory=dict)
    patched_lines: dict[str, str] = field(default_factory=dict)
    # Every file of ours that exists after this commit, as it then is.
    ours: Snapshot = field(default_factory=dict)

    def claims(self, name: str) -> bool:
        return any(fnmatch(name, PERF + pattern) for pattern in self.patterns)


@dataclass
class Part:
    title: str
    blurb: str
    letter: str | None
    commits: list[Commit]


def added_lines(diff: bytes) -> dict[str, str]:
    pieces = re.split(r"^\+\+\+ b/(\S+).*\n", diff.decode(errors="replace"), flags=re.M)
    return {name: "\n".join(re.findall(r"^\+(.*)", text, re.M))
            for name, text in zip(pieces[1::2], pieces[2::2])}


def read_edits(section: configparser.SectionProxy) -> list[Edit]:
    edits: list[Edit] = []
    for line in filter(None, section.get("edits", "").split("\n")):
        if line[0] not in "+-":
            edits.append(Edit(PERF + line))
        elif not edits:
            raise Failure(f"the edits of [{section.name}] in {PLAN} must start with a file's name.")
        elif line[0] == "+":
            edits[-1].after += line[1:] + "\n"
        else:
            edits[-1].before += line[1:] + "\n"
    return edits


def read_commits(plan: configparser.ConfigParser, before: Snapshot,
                 steps: list[patches.Step]) -> list[Commit]:
    commits = {}
    for step in steps:
        if step.rejects:
            raise Failure(f"{step.patch.path} does not apply.")
        diff = patches.diff(before, step.after)
        before = step.after
        if not diff:
            continue
        commits[step.patch.path.stem] = Commit(
            step.patch.path.stem, step.patch.message, patched_lines=added_lines(diff),
            patched={name: step.after[name] for name in patches.files_of(diff)})
    for name in plan.sections():
        section = plan[name]
        if "subject" in section:
            message = commit_message(section["subject"], section.get("body", ""))
            commits[name] = Commit(name, message)
        if name in commits:
            commits[name].patterns = section.get("files", "").split()
            commits[name].edits = read_edits(section)
        elif "part" not in section:
            raise Failure(f"[{name}] of {PLAN} has no subject, and no patch has that name.")
    for commit in commits.values():
        if "\n\n" not in commit.message:
            raise Failure(f"{commit.name} has no body that says why it is needed.")
    return [commits[name] for name in sorted(commits)]


def without_edits(commit: Commit, texts: dict[str, str]) -> dict[str, str]:
    earlier = dict(texts)
    for edit in commit.edits:
        pieces = ("\n" + earlier.get(edit.file, "")).split("\n" + edit.after)
        if len(pieces) != 2:
            raise Failure(f"[{commit.name}] of {PLAN} quotes these lines, but they are not in "
                          f"{edit.file} exactly once.  Mend the quote:\n{edit.after}")
        earlier[edit.file] = ("\n" + edit.before).join(pieces)[1:]
    return earlier


def texts_after_each(commits: list[Commit], last: dict[str, str]) -> list[dict[str, str]]:
    versions = [last]
    for commit in reversed(commits[1:]):
        versions.insert(0, without_edits(commit, versions[0]))
    return versions


def take_files(commit: Commit, texts: dict[str, str], left: set[str], needs: Needs) -> set[str]:
    """Those of the files that are left that the commit claims or needs."""
    wanted = set(filter(commit.claims, left))
    for name, text in commit.patched_lines.items():
        wanted |= needs.files_for(name, text)
    for edit in commit.edits:
        wanted |= needs.files_for(edit.file, edit.after)
    taken: set[str] = set()
    while wanted := (wanted & left) - taken:
        taken |= wanted
        wanted = {needed for name in wanted for needed in needs.files_for(name, texts[name])}
    return taken


def build_file(name: str, text: str, left: set[str], present: set[str]) -> str:
    """One of our Build files, less the lines for objects and folders that are still to come."""
    def is_ready(line: str) -> bool:
        folder = re.search(r" \+= (\S+)/$", line)
        if folder:
            return any(file.startswith(beside(name, folder[1]) + "/") for file in present)
        return not sources_of(name, line) & left

    return "\n".join(filter(is_ready, text.splitlines())).rstrip() + "\n"


def note_early_files(commit: Commit, taken: set[str], commits: list[Commit]) -> None:
    for name in sorted(name for name in taken if name.endswith(".c")):
        planned = next((other for other in commits if other.claims(name)), commit)
        if planned is not commit:
            note(f"note: {commit.name} needs {name}, which {PLAN} gives to {planned.name}.")


def check_built_in_time(commit: Commit, taken: set[str], commits: list[Commit]) -> None:
    """A line in one of perf's Build files cannot move with its file, as ours do."""
    for later in commits[commits.index(commit) + 1:]:
        for build in filter(is_build_file, later.patched_lines):
            for name in sources_of(build, later.patched_lines[build]) & taken:
                raise Failure(f"{commit.name} needs {name}, which only {later.name} builds.  Move "
                              f"that line of {build}, or quote the calls as edits in {PLAN}.")


def files_after(texts: dict[str, str], left: set[str], needs: Needs) -> Snapshot:
    """Our files as they are while those that are left are still to come."""
    present = {name for name in texts.keys() - left if not is_build_file(name)}
    files = {name: texts[name] for name in present}
    for name in filter(is_stand_in, present):
        files[name] = needs.stubs_without(name, texts[name], left)
    for name in filter(is_build_file, texts):
        if any(file.startswith(name.removesuffix("Build")) for file in present):
            files[name] = build_file(name, texts[name], left, present)
    return {name: text.encode("latin-1") for name, text in files.items()}


def assign_files(commits: list[Commit]) -> None:
    # Fixtures need not be UTF-8, and Latin-1 gives any bytes back as they were.
    last = {name: (TOP / name).read_bytes().decode("latin-1") for name in own_files()}
    needs = Needs(last)
    left = {name for name in last if not is_build_file(name)}
    for commit, texts in zip(commits, texts_after_each(commits, last)):
        taken = take_files(commit, texts, left, needs)
        if not taken and not commit.patched:
            raise Failure(f"[{commit.name}] of {PLAN} matches no file that is left for it.")
        check_built_in_time(commit, taken, commits)
        note_early_files(commit, taken, commits)
        left -= taken
        commit.ours = files_after(texts, left, needs)
    if left:
        raise Failure(f"these files are in no patch of the series; add them to {PLAN}:\n  " +
                      "\n  ".join(sorted(left)))


def split_parts(plan: configparser.ConfigParser, commits: list[Commit]) -> list[Part]:
    starts = sorted(name for name in plan.sections() if "part" in plan[name])
    parts = [Part(plan[start]["part"], plan[start].get("blurb", ""), plan[start].get("letter"),
                  [commit for commit in commits if start <= commit.name < end])
             for start, end in zip(starts, starts[1:] + ["~"])]
    if sum(len(part.commits) for part in parts) != len(commits):
        raise Failure(f"{commits[0].name} comes before the first part in {PLAN}.")
    return [part for part in parts if part.commits]


def read_parts(pristine: Snapshot, steps: list[patches.Step]) -> list[Part]:
    plan = configparser.ConfigParser(interpolation=None)
    try:
        plan.read_string((TOP / PLAN).read_text(), PLAN)
    except configparser.Error as error:
        raise Failure(error) from error
    commits = read_commits(plan, pristine, steps)
    assign_files(commits)
    return split_parts(plan, commits)
