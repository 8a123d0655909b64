# SPDX-License-Identifier: GPL-2.0
"""A C file as a list of its top-level items: definitions, declarations and directives.

This counts on the kernel's style, and not on a compiler, so that the series can be
written without a build.
"""

import re
from dataclasses import dataclass
from functools import cache

COMMENT_OR_LITERAL = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.S)
HEAD = re.compile(r".*SPDX.*\n(/\*(?s:.*?)\*/\n)?")
ATTRIBUTE = re.compile(r"\b__(attribute__\(\(.*?\)\)|(printf|aligned)\(.*?\)|packed|maybe_unused)")
TAGGED = re.compile(r"(struct|union|enum) (\w*) ?\{(.*)\}\s*;", re.S)
# A member is named after '.' or '->', or as the argument of a macro such as list_entry().
MEMBER_USE = re.compile(r"(?:\.|->)(\w+)|,\s*(\w+)(?=[,)])")
TABLE_ROW = re.compile(r"^\t\.(\w+)\s*= (\w+),$", re.M)


@dataclass(frozen=True, eq=False)
class Item:
    """The text has the blank lines and the comment before it.  Without names, it always stays."""
    text: str
    code: str
    names: frozenset[str]
    # A struct's members, or an enum's constants.
    parts: frozenset[str]
    words: frozenset[str]
    members_used: frozenset[str]
    # The words that may name another item.
    references: frozenset[str]

    @property
    def is_exported(self) -> bool:
        return not re.match(r"static|extern|typedef|#|enum \w* ?\{|(struct|union) \w+( \{|;)",
                            self.code)

    @property
    def is_forward(self) -> bool:
        return bool(re.fullmatch(r"(struct|union) \w+;", self.code))


def mask(text: str) -> str:
    """The text with blanks for its comments and within its literals; all else keeps its place."""
    def blank(found: re.Match[str]) -> str:
        blanks = re.sub(r"[^\n]", " ", found[0])
        return blanks if found[0][0] == "/" else f'"{blanks[2:]}"'

    return COMMENT_OR_LITERAL.sub(blank, text)


def words(code: str) -> frozenset[str]:
    return frozenset(re.findall(r"[A-Za-z_]\w*", code))


def operations(code: str) -> frozenset[str]:
    return frozenset(re.findall(r"\bops->\w+", code))


def without_groups(code: str, brackets: str) -> str:
    group = re.compile("\\{0}[^\\{0}\\{1}]*\\{1}".format(*brackets))
    while group.search(code):
        code = group.sub(" ", code)
    return code


def declared(code: str) -> set[str]:
    """The names in one declaration, or in the head of a function."""
    code = re.sub(r"\(\* ?(?:const )?(\w+)(?:\[\])?\)(?=\()", r"\1", code)
    for brackets in ("{}", "()", "[]"):
        code = without_groups(code, brackets)
    return {found[-1] for piece in code.split(",")
            if (found := re.findall(r"[A-Za-z_]\w*", re.split("[=:]", piece)[0]))}


def names_and_parts(code: str) -> tuple[set[str], set[str]]:
    code = ATTRIBUTE.sub("", code)
    if tagged := TAGGED.fullmatch(code) if "} " not in code.split("\n")[-1].rstrip(" ;") else None:
        if tagged[1] == "enum":
            constants = declared(tagged[3])
            return constants | {tagged[2]} - {""}, constants
        members = without_groups(tagged[3], "{}").split(";")
        return {tagged[2]}, {name for member in members for name in declared(member)}
    if code.startswith("#"):
        return set(re.findall(r"^#define (?!\w+_H$)(\w+)", code)), set()
    if defined := re.match(r"static [A-Z_]+\((\w+)", code):
        return {defined[1]}, set()
    return set() if re.match(r"\w+\(|$", code) else declared(code), set()


@cache
def item(text: str) -> Item:
    code = mask(text).strip()
    names, parts = names_and_parts(code)
    # Neither is a member used by being declared, nor an operation by being in a table.
    uses = MEMBER_USE.findall(TABLE_ROW.sub("", code)) if not parts else []
    return Item(text, code, frozenset(names), frozenset(parts), words(code) - names - parts,
                frozenset(name for pair in uses for name in pair),
                words(re.sub(r"(\.|->)\w+", "", code)) - names - parts)


@cache
def split(text: str) -> tuple[Item, ...]:
    head = HEAD.match(text)
    start = at = head.end() if head else 0
    pieces, depth, in_directive = [text[:start]], 0, False
    for line in re.findall(r".*\n", mask(text)[start:]):
        at += len(line)
        in_directive = in_directive or line.startswith("#")
        if not in_directive:
            depth += line.count("{") - line.count("}")
        if line.endswith("\\\n"):
            continue
        if not depth and (in_directive or line.rstrip().endswith((";", "}"))):
            pieces.append(text[start:at])
            start = at
        in_directive = False
    return tuple(map(item, filter(None, pieces + [text[start:]])))


def join(items: list[tuple[Item, bool]]) -> str:
    """The items that are marked.  One that goes leaves the blank line before it."""
    text, gap = "", False
    for one, stays in items:
        gap = gap or one.text.startswith("\n")
        if stays:
            text += "\n" * (gap and not one.text.startswith("\n")) + one.text
            gap = False
    return text
