# SPDX-License-Identifier: GPL-2.0
"""What each commit of the series holds, from the topic patches and patches/series.ini.

The checkout has only the last state of each file.  An earlier one is that state less what
later commits bring, and less all that only this needs.
"""

import configparser
import re
from dataclasses import dataclass, field
from fnmatch import fnmatch

import patches
import topics
from checkout import TOP, Failure, own_files
from items import TABLE_ROW, mask, operations, words
from needs import (PERF, Needs, beside, exported, headers_of, hooks_text, is_build_file, is_c,
                   is_cut, is_fixture, is_stand_in, sources_of)
from patches import Snapshot, commit_message
from withhold import SUCCEEDS

PLAN = "patches/series.ini"


@dataclass
class Edit:
    """Lines of a file that stand otherwise, or not at all, before some commit."""
    file: str
    before: str = ""
    after: str = ""


@dataclass(eq=False)
class Commit:
    name: str
    message: str
    patterns: list[str] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    topics: set[str] = field(default_factory=set)
    edits: list[Edit] = field(default_factory=list)
    patched: Snapshot = field(default_factory=dict)
    # Every file that the series has touched so far, as it is after this commit.
    files: Snapshot = field(default_factory=dict)
    # It takes what it calls from the later commits of its part, which are then not withheld.
    calls_ahead: bool = False

    def claims(self, name: str) -> bool:
        return any(fnmatch(name, PERF + pattern) for pattern in self.patterns)


@dataclass
class Part:
    title: str
    blurb: str
    letter: str | None
    commits: list[Commit]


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
            step.patch.path.stem, step.patch.message,
            patched={name: step.after[name] for name in patches.files_of(diff)})
    for name in plan.sections():
        section = plan[name]
        if "subject" in section:
            message = commit_message(section["subject"], section.get("body", ""))
            commits[name] = Commit(name, message)
        if name in commits:
            commits[name].patterns = section.get("files", "").split()
            commits[name].names = set(section.get("names", "").split())
            commits[name].topics = {" ".join(topic.split()) for topic in
                                    section.get("topics", "").split(",") if topic}
            commits[name].edits = read_edits(section)
        elif "part" not in section:
            raise Failure(f"[{name}] of {PLAN} has no subject, and no patch has that name.")
    for commit in commits.values():
        if "\n\n" not in commit.message:
            raise Failure(f"{commit.name} has no body that says why it is needed.")
    return [commits[name] for name in sorted(commits)]


def decoded(files: Snapshot) -> dict[str, str]:
    # Fixtures need not be UTF-8, and Latin-1 gives any bytes back as they were.
    return {name: text.decode("latin-1") for name, text in files.items()}


def without_edits(commit: Commit, texts: dict[str, str], stock: dict[str, str]) -> dict[str, str]:
    earlier = dict(texts)
    for edit in commit.edits:
        pieces = ("\n" + earlier.get(edit.file, "")).split("\n" + edit.after)
        if len(pieces) == 2:
            earlier[edit.file] = ("\n" + edit.before).join(pieces)[1:]
        elif edit.file not in stock:
            raise Failure(f"[{commit.name}] of {PLAN} quotes these lines, but they are not in "
                          f"{edit.file} exactly once.  Mend the quote:\n{edit.after}")
    return earlier


def build_file(name: str, text: str, left: set[str], present: set[str]) -> str:
    """One of our Build files, less the lines for objects and folders that are still to come."""
    def is_ready(line: str) -> bool:
        folder = re.search(r" \+= (\S+)/$", line)
        if folder:
            return any(file.startswith(beside(name, folder[1]) + "/") for file in present)
        return not sources_of(name, line) & left

    return "\n".join(filter(is_ready, text.splitlines())).rstrip() + "\n"


class Cutter:
    """Works out the files after each commit."""

    def __init__(self, commits: list[Commit], pristine: Snapshot) -> None:
        self.commits = commits
        self.stock = decoded(pristine)
        self.stock_words = {name: words(text) | operations(text)
                            for name, text in self.stock.items()}
        self.ours = decoded({name: (TOP / name).read_bytes() for name in own_files()})
        self.claimed = {name: at for at, commit in reversed(list(enumerate(commits)))
                        for name in filter(commit.claims, self.ours)}
        self.rows = {row for name in filter(is_cut, self.ours)
                     for row in TABLE_ROW.findall(self.ours[name])}
        self.final: Needs | None = None
        self.final = self.state(len(commits) - 1)[0]

    def absent(self, at: int) -> frozenset[str]:
        """The names that later commits bring."""
        last = at
        while self.commits[last].calls_ahead:
            last += 1
        names = {word for name, when in self.claimed.items() if when > last and name.endswith(".c")
                 and is_cut(name) and not is_stand_in(name) for word in exported(self.ours[name])}
        names = names.union(*(commit.names for commit in self.commits[at + 1:]))
        names |= {name.removesuffix(SUCCEEDS) for name in names}
        # An operation waits for the first function that a table has for it.
        return frozenset(names | {f"ops->{member}" for member, _ in self.rows} -
                         {f"ops->{member}" for member, value in self.rows if value not in names})

    def texts(self, at: int) -> dict[str, str]:
        """Our files and the patched ones, before the edits of later commits."""
        texts = dict(self.ours)
        for commit in self.commits[:at + 1]:
            texts |= decoded(commit.patched)
        for commit in reversed(self.commits[at + 1:]):
            texts = without_edits(commit, texts, self.stock)
        return texts

    def whole_files(self, at: int, hooks: dict[str, str]) -> set[str]:
        """The files that are not cut: those that are claimed, and those that these name."""
        wanted = {name for name, when in self.claimed.items() if when <= at}
        wanted = wanted.union(*(headers_of(name, text) | sources_of(name, text)
                                for name, text in hooks.items()))
        taken: set[str] = set()
        while wanted := {name for name in wanted - taken
                         if name in self.ours and not is_cut(name) and not is_build_file(name)}:
            taken |= wanted
            wanted = {needed for name in wanted for needed in headers_of(name, self.ours[name]) | {
                f"{PERF}tests/shell/lib/{word}"
                for word in re.findall(r"\w+\.[a-z]+", self.ours[name] * name.endswith(".sh"))}}
        return taken

    def state(self, at: int, goal: Needs | None = None,
              first: int = 0) -> tuple[Needs, dict[str, str]]:
        """A file of the part that starts at first has at once what the goal, its end, needs."""
        texts, absent = self.texts(at), self.absent(at)
        hooks = {name: texts.pop(name) for name in texts.keys() & self.stock.keys()}
        new_words = {name: absent - self.stock_words[name] for name in filter(is_c, hooks)}
        whole = self.whole_files(at, hooks)
        users = [mask(texts[name]) for name in filter(is_c, whole) if not is_fixture(name)]
        for name, new in new_words.items():
            stock_lines = set(self.stock[name].splitlines())
            users += [line for line in hooks_text(name, hooks[name], new, set()).splitlines()
                      if line not in stock_lines and not line.startswith("#include")]
        needs = Needs(texts, absent)
        while True:
            needs.add_user("\n".join(users))
            for name, when in self.claimed.items():
                if goal and first <= when <= at and not is_stand_in(name):
                    needs.add_user(" ".join(goal.offered(name)))
            if not self.final or not needs.drop_idle_parts(self.final):
                break
            needs.forget()

        present = whole | needs.present
        missing = {name for name in texts.keys() - present if not is_build_file(name)}
        files = {name: needs.text(name, missing) if is_cut(name) else texts[name]
                 for name in present}
        for name in filter(is_build_file, texts):
            if any(file.startswith(name.removesuffix("Build")) for file in present):
                files[name] = build_file(name, texts[name], missing, present)
        for name, text in hooks.items():
            files[name] = hooks_text(name, text, new_words[name], missing) if is_c(name) else text
        later = set[str]().union(*(commit.topics for commit in self.commits[at + 1:]))
        for name in files if later else ():
            if name.startswith(PERF + "Documentation/"):
                files[name] = topics.page_without(files[name], later, self.stock.get(name, ""))
            elif name.startswith(PERF + "tests/shell/typeflow_"):
                files[name] = topics.script_without(files[name], later)
        return needs, files

    def cut(self, part: "Part") -> None:
        places = [self.commits.index(commit) for commit in part.commits]
        goal, last = self.state(places[-1])
        if places[-1] == len(self.commits) - 1:
            self.check_complete(last)
            last = self.texts(places[-1])
        for commit, at in zip(part.commits, places):
            files = last if at == places[-1] else self.state(at, goal, places[0])[1]
            commit.files = {name: text.encode("latin-1") for name, text in files.items()}
            if commit.files == (self.commits[at - 1].files if at else {}):
                raise Failure(f"[{commit.name}] of {PLAN} brings nothing.")

    def check_complete(self, last: dict[str, str]) -> None:
        if left := self.ours.keys() - last.keys() - self.claimed.keys():
            raise Failure(f"these files are in no patch of the series; add them to {PLAN}:\n  " +
                          "\n  ".join(sorted(left)))


def split_parts(plan: configparser.ConfigParser, commits: list[Commit]) -> list[Part]:
    starts = sorted(name for name in plan.sections() if "part" in plan[name])
    parts = [Part(plan[start]["part"], plan[start].get("blurb", ""), plan[start].get("letter"),
                  [commit for commit in commits if start <= commit.name < end])
             for start, end in zip(starts, starts[1:] + ["~"])]
    for start, part in zip(starts, parts):
        for commit in part.commits[:-1]:
            commit.calls_ahead = plan[start].getboolean("calls-ahead", False)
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
    parts, cutter = split_parts(plan, commits), Cutter(commits, pristine)
    for part in parts:
        cutter.cut(part)
    return parts
