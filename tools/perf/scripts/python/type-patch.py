# SPDX-License-Identifier: GPL-2.0
"""Makes the moves that perf advises in the text of a source, and prints a diff.

perf runs this for --type-patch; util/type-views/export/patch.c says what the two exchange.
Lines move as they are, so whatever debug info does not tell of a member goes with it.
Nothing is preprocessed, and no file is written to.
"""
import difflib
import os
import re
from typing import Dict, List, NamedTuple, Optional, Set

LEXEME = re.compile(r"""
    (?P<blank> \s | \ufeff | \\\r?\n | //(?:\\\r?\n|[^\n])* | /\*.*?(?:\*/|\Z) )
  | \w{0,2}R"(?P<fence>[^(\s]*)\(.*?\)(?P=fence)"
  | "(?:\\\r?.|[^"\n])*"? | '(?:\\\r?.|[^'\n])*'?
  | \d(?:'?\w)* | (?:[\w$]|[^\0-\x7f])+ | :: | .""", re.ASCII | re.DOTALL | re.VERBOSE)
BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
ACCESS = {"public", "protected", "private"}
TAGS = {"struct", "class", "union", "enum"}
SIZING = {"char", "short", "long", "unsigned", "float", "double", "*"}
# Source and debug info need not agree on these.
LOOSE = TAGS | {"int", "signed", "const", "volatile", "restrict", "_Atomic", "_Bool"}


class Refusal(Exception):
    """Why a struct cannot be patched."""


class Token(str):
    """A word, a literal or a punctuator. Lines count from 0; directives from 1."""
    line = start = directive = 0


def closer(tokens: List[Token], at: int) -> int:
    """The bracket that closes the one at `at`, or `at` if it opens none."""
    depth = BRACKETS.get(tokens[at], 0)
    while depth > 0 and tokens[at + 1]:
        at += 1
        depth += BRACKETS.get(tokens[at], 0)
    return at


def read(path: str) -> str:
    with open(path, encoding="utf-8", errors="surrogateescape", newline="") as file:
        return file.read()


def locate(path: str) -> str:
    """A tree that was built elsewhere is looked for in the current folder."""
    while path and not (os.path.isfile(path) and os.access(path, os.R_OK)):
        path = path.partition("/")[2]
    return path and os.path.realpath(path)


class Source:
    """A file as lines and tokens, with its edits."""

    def __init__(self, path: str) -> None:
        self.path, self.text = path, read(path)
        self.rows: List[str] = re.findall(".*\n|.+", self.text) + [""]
        self.tokens: List[Token] = []
        self.runs_on: Set[int] = set()  # a comment or a backslash joins the next line to these
        self.edits: Dict[int, str] = {}
        line = directive = 0
        for found in LEXEME.finditer(self.text):
            if found[0] == "\n":
                line, directive = line + 1, 0
                continue
            if not found["blank"]:
                if found[0] == "#" and not directive:
                    directive = line + 1
                token = Token(found[0])
                token.line, token.start, token.directive = line, found.start(), directive
                self.tokens.append(token)
            for _ in range(found[0].count("\n")):
                self.runs_on.add(line)
                line += 1
        self.coded = {token.line for token in self.tokens}
        self.macros = {self.tokens[at + 1]: self.tokens[at + 2:at + 500] + [Token()] * 3
                       for at, token in enumerate(self.tokens[:-1])
                       if token == "define" and token.directive}
        self.tokens += [Token()] * 4  # so that any token has neighbours

    def indent(self, line: int) -> str:
        return self.rows[line][:len(self.rows[line]) - len(self.rows[line].lstrip(" \t"))]

    def is_comment(self, line: int) -> bool:
        return line not in self.coded and (line in self.runs_on or bool(self.rows[line].strip()))

    def print_diff(self, top: str) -> None:
        """git reads any name in C's quotes. patch(1) needs a tab after one with a space."""
        name = "".join(chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}"
                       for byte in os.fsencode(os.path.relpath(self.path, top)))
        label = ('"%s/%s"' if "\\" in name else "%s/%s") + "\t" * (" " in name)
        text = "".join(self.edits.get(line, row) for line, row in enumerate(self.rows))
        for row in difflib.unified_diff(self.rows[:-1], re.findall(".*\n|.+", text),
                                        label % ("a", name), label % ("b", name)):
            print(row, end="" if row.endswith("\n") else "\n\\ No newline at end of file\n")


class Member(NamedTuple):
    line: int
    bits: int
    name: str  # of an anonymous struct or union, that of its first member
    is_named: bool
    before: str  # its type, in the parts before and after the name
    after: str


class Statement:
    """A declaration, a label or a directive within the braces."""

    def __init__(self, tokens: List[Token], first: int, last: int) -> None:
        self.words = tokens[first:last + 1]
        self.previous, self.next = tokens[first - 1], tokens[last + 1]
        self.line, self.nr_members = tokens[first].line, 0
        self.directive = tokens[first + 1] if tokens[first].directive else ""
        # In a macro a name need not appear, and a type does not.
        self.is_macro = not self.directive and (
            first == last or tokens[first + 1] == ";"
            or tokens[first + 1] == "(" and tokens[first + 2] != "*")

    def has(self, *words: str) -> bool:
        return any(word in self.words for word in words)

    def declares(self, member: Member) -> bool:
        """What a macro may hide is let pass."""
        words = self.words + [Token()] * 3
        places = [at for at, word in enumerate(words)
                  if word == member.name and word.line == member.line]
        if self.is_macro or not places or not member.is_named:
            return self.is_macro or bool(places)
        at = next((at for at in places if words[at + 1] in set(";,[={:)")
                   and words[at - 1] not in TAGS), places[-1])
        bound = re.match(r"\[(\d*)", member.after)
        number = bound[1] if bound else str(member.bits or "")
        if not words[at + 1].isidentifier() and (
                bool(bound) != (words[at + 1] == "[") or member.bits and words[at + 1] != ":"):
            return False
        if number and re.fullmatch(r"[1-9]\d*", words[at + 2]) and words[at + 3] in set("];,") \
                and words[at + 2] != number:
            return False
        if any(re.fullmatch("[({<,]|[A-Z_0-9]+", word) for word in words[:at]):
            return True
        spelt = re.findall(r"\w+|\*", member.before.partition("<")[0].rpartition(":")[2])
        return (all(word in LOOSE or word in words for word in spelt)
                and sum(word in SIZING for word in spelt)
                == sum(word in SIZING for word in words[:at]))

    def count_declared(self) -> int:
        """How many data members it surely declares."""
        words, text = self.words, " ".join(self.words)
        if self.is_macro or not text.endswith(";") \
                or self.has("static", "typedef", "using", "friend", "template", "operator") \
                or re.search(r"} ;$|^[^(]*\( [^*]|^(struct|class|union|enum) \w+ ;|^\w+ : "
                             r"|(\b(char|short|int|long|unsigned)|,) : ", text):
            return 0
        at, count = 0, 1
        while at < len(words) - 1 and words[at] != "<":
            count += words[at] == ","
            at = closer(words + [Token()], at) + 1
        return count

    def needs(self, earlier: "Statement", cxx: bool) -> bool:
        """Whether it uses what `earlier` declares: a type, a constant, or in C++ a member."""
        if earlier.directive:
            return self.has(*earlier.words[2:3])
        if not self.nr_members and self.words[-1] == "}" or not earlier.nr_members \
                and earlier.has("(") and not earlier.has("typedef", "using", "enum", "constexpr"):
            return False  # a method
        depth = 0
        for name, follower in zip(earlier.words, earlier.words[1:]):
            if name == "=" and not depth:
                break
            if follower in set(",=}" if depth else ";=[{:" if cxx else "{") \
                    and name.isidentifier() and name not in TAGS | ACCESS and self.has(name):
                return True
            depth += (name == "{") - (name == "}")
        return False


class Group:
    """What moves as one: a member, or a run of bit-fields."""

    def __init__(self, fields: List[str]) -> None:
        self.index, self.old, self.new, self.moves, self.starts_line = map(int, fields[:5])
        self.name, self.gap = fields[5:]
        self.members: List[Member] = []
        self.statements: List[int] = []
        self.top = self.bottom = 0  # its lines, with their comments
        self.has_own_statements = self.has_own_lines = False


class Struct:
    """One type: what perf says of it, its definition, and the edits to that."""

    def __init__(self, fields: List[str]) -> None:
        self.index, self.line, self.cxx, self.kernel, self.line_size = map(int, fields[:5])
        self.name, self.tag, self.path = fields[5:]
        self.groups: List[Group] = []  # in the new order
        self.units: List[str] = []
        self.statements: List[Statement] = []
        self.removed: Set[int] = set()
        self.added: Dict[int, str] = {}

    def open(self, sources: Dict[str, Source]) -> None:
        """A header's path may start from the compiler's folder, which is above some unit."""
        paths = (os.path.join(unit[:slash.end()], self.path) for unit in self.units
                 for slash in reversed(list(re.finditer("/", unit))))
        path = locate(next(filter(os.path.isfile, paths), self.path))
        if not path or "\0" in read(path):
            raise Refusal(f"{self.path} cannot be read as text; "
                          "run perf at the top of the source tree")
        self.source = sources.setdefault(path, Source(path))

    def split(self) -> None:
        tokens = self.source.tokens
        lines = {member.line for group in self.groups for member in group.members}
        first = next((at for at, token in enumerate(tokens)
                      if token.line >= self.line and token == "{"), len(tokens) - 3)
        if tokens[first].directive:
            raise Refusal("a macro defines it")
        self.close = closer(tokens, first)
        if any(tokens[first].line <= line < tokens[self.close].line for line in self.source.edits):
            raise Refusal("the patch has another change in the same lines")
        while first + 1 < self.close:
            first = last = first + 1
            head, is_function = tokens[first], False
            while head.directive and tokens[last + 1].directive == head.directive:
                last += 1
            # A macro such as PyObject_HEAD brings its own semicolon.
            is_whole = head.directive or head.line in lines and tokens[first + 1].line != head.line
            while not is_whole and last + 1 < self.close and tokens[last] != ";":
                is_function |= tokens[last] == "(" and bool(self.cxx) and head not in TAGS
                last = closer(tokens, last)
                if tokens[last] == ":" and tokens[last - 1] in ACCESS or is_function \
                        and tokens[last] == "}" and tokens[last + 1] not in set(";,{"):
                    break
                last += 1
            self.statements.append(Statement(tokens, first, last))
            first = last

    def match(self) -> None:
        """gcc keeps no checksum of a source, so compare the text with the debug info."""
        changed = f"{self.source.path} has changed since the build: line"
        for group in sorted(self.groups, key=lambda group: group.index):
            for member in group.members:
                if member.line < 0:
                    raise Refusal("debug info does not say where each member is declared")
                for index, statement in enumerate(self.statements):
                    if statement.line <= member.line <= statement.words[-1].line \
                            and statement.declares(member):
                        group.statements.append(index)
                        statement.nr_members += 1
                        break
                else:
                    raise Refusal(f"{changed} {member.line + 1} does not declare `{member.name}`")
        depth = 0
        for statement in self.statements:
            depth += statement.directive.startswith("if") - (statement.directive == "endif")
            if not depth and not statement.directive \
                    and statement.count_declared() > statement.nr_members:
                raise Refusal(f"{changed} {statement.line + 1} has a new member")

    def find_lines(self) -> None:
        source, above = self.source, 0
        for group in sorted(self.groups, key=lambda group: group.index):
            own = self.statements[group.statements[0]:group.statements[-1] + 1]
            above = max(above, own[0].previous.line)
            while above in source.runs_on:
                above += 1
            group.top, group.bottom = own[0].line, own[-1].words[-1].line
            while group.top > above + 1 and source.is_comment(group.top - 1):
                group.top -= 1
            # A comment below belongs to it if it starts beside it, or is indented further.
            while group.bottom in source.runs_on or source.is_comment(group.bottom + 1) \
                    and len(source.indent(group.bottom + 1)) > len(source.indent(own[0].line)):
                group.bottom += 1
            group.has_own_statements = sum(one.nr_members for one in own) == len(group.members)
            group.has_own_lines = above < group.top and own[-1].next.line > group.bottom
            above = group.bottom

    def crowded(self, group: Group) -> str:
        return (f"{group.name} shares line {self.statements[group.statements[0]].line + 1} "
                "with another member, or with a brace")

    def obstacle(self, group: Group, anchor: Optional[Group], after: bool) -> str:
        """Why `group` cannot go after or before `anchor`, if it cannot."""
        if not anchor:
            return "no member that stays in place is beside it"
        for one in group, anchor:
            if not one.has_own_statements or not one.has_own_lines:
                return self.crowded(one)
        first, end = group.statements[0], group.statements[-1] + 1
        place = anchor.statements[-1] + 1 if after else anchor.statements[0]
        crossed = self.statements[end:place] + self.statements[place:first]
        # What a condition leaves out was not searched, so none is crossed. But a kernel has them
        # in most structs, and one that holds only members that it was built with hides nothing.
        shape = "".join({"if": "(", "ifdef": "(", "endif": ")"}.get(
            one.directive, "m" if one.nr_members and not one.has("{") else "?") for one in crossed)
        shape = re.sub(r"\(m*\)", lambda found: "." * len(found[0]), shape)
        for other, kind in zip(crossed, shape):
            if other.directive not in ("", "define") and not (self.kernel and kind == "."):
                return f"{group.name} would cross the #{other.directive} in line {other.line + 1}"
            if other.words[-1] == ":":
                return f"{group.name} would change its access"
            for own in self.statements[first:end]:
                early, late = (own, other) if place > first else (other, own)
                if late.needs(early, bool(self.cxx)):
                    return f"line {late.line + 1} needs what line {early.line + 1} declares"
        return ""

    def put(self, group: Group, line: int) -> None:
        """Puts the lines of `group` after `line`, with the alignment that it is to get."""
        text = "".join(self.source.rows[group.top:group.bottom + 1])
        if group.starts_line:
            own = self.statements[group.statements[0]]
            leads = not group.members[0].is_named or own.has("=", "{")
            mark = (f"{'alignas' if self.cxx else '_Alignas'}({self.line_size}) " if leads
                    else " ____cacheline_aligned_in_smp" if self.kernel
                    else f" __attribute__((aligned({self.line_size})))")
            at = own.words[0 if leads else -1].start - sum(map(len, self.source.rows[:group.top]))
            text = text[:at] + mark + text[at:]
        self.added[line] = self.added.get(line, "") + text
        self.removed.update(range(group.top, group.bottom + 1))

    def edit(self) -> None:
        goes_before = True  # once one has gone before the next that stays, those behind it must
        for position, group in enumerate(self.groups):
            line, last = group.bottom, self.statements[group.statements[-1]]
            if (group.starts_line or group.gap) and (
                    not group.has_own_statements or line in self.removed
                    or (last.next.line <= line if group.gap else group.members[0].bits)):
                raise Refusal(self.crowded(group))
            if group.moves:
                above = next((one for one in self.groups[position::-1] if not one.moves), None)
                below = next((one for one in self.groups[position:] if not one.moves), None)
                fault = "" if goes_before else self.obstacle(group, above, after=True)
                goes_before |= bool(fault)
                if goes_before and self.obstacle(group, below, after=False):
                    raise Refusal(fault or self.obstacle(group, below, after=False))
                line = below.top - 1 if goes_before and below else above.bottom if above else line
            else:
                goes_before = False
            if group.moves or group.starts_line:
                self.put(group, line)
            if group.gap:
                end = "\r\n" if self.source.rows[line].endswith("\r\n") else "\n"
                gap = self.source.indent(last.line) + group.gap + end
                self.added[line] = self.added.get(line, "") + gap

    def check_initialisers(self) -> None:
        """Values without names compile after a move, and go to other members.

        No binary shows that, so the sources that use the struct are read.
        """
        if not any(one.moves for one in self.groups) and not any(
                one.gap for one in self.groups[:-1]):
            return
        Initialisers(self, self.source).check()
        by_value = re.compile(rf"\b{re.escape(self.tag)}\b(?!\s*[*&])")
        for path in filter(None, map(locate, self.units)):
            if not self.cxx and not self.kernel or by_value.search(read(path)):
                Initialisers(self, Source(path)).check()

    def patch(self, sources: Dict[str, Source]) -> None:
        """Gives the source all of the edits, or none."""
        self.open(sources)
        self.split()
        self.match()
        self.find_lines()
        self.edit()
        self.check_initialisers()
        for line in self.removed | set(self.added):
            kept = "" if line in self.removed else self.source.rows[line]
            self.source.edits[line] = kept + self.added.get(line, "")


class Initialisers:
    """Looks in one file for code that relies on the order of a struct's members."""

    def __init__(self, struct: Struct, source: Source) -> None:
        self.struct, self.source, self.tokens = struct, source, source.tokens

    def lists_values(self, tokens: List[Token], at: int, dimensions: int = 0) -> bool:
        """Whether the braces at `at`, of an array if there are `dimensions`, rely on the order."""
        macro = self.source.macros.get(tokens[at]) or self.struct.source.macros.get(tokens[at])
        if macro:
            tokens, at = macro, closer(macro, 0) + 1 if macro[0] == "(" else 0
        brace, end = tokens[at], closer(tokens, at)
        at += 1
        while brace == "{" and at < end:
            word, before = tokens[at], tokens[at - 1]
            follows_directive = before.directive != word.directive
            if word.directive == brace.directive and word not in {
                    "0", "NULL", "nullptr", "false", ","} and (
                    before is brace or before == "," or follows_directive
                    or dimensions and before == "="):
                if dimensions and (word in ("{", "[") or word.isidentifier()):
                    if self.lists_values(tokens, at, dimensions - 1):
                        return True
                elif self.struct.cxx or word != "." or not tokens[at + 1].isidentifier():
                    return True  # C++ wants designators in order, too
            at = closer(tokens, at) + 1
        return False

    def starts_list(self, at: int) -> bool:
        """`at` may end the type's name in "T a[2] = {...}, b = {...}", "(T){...}" or "T{...}"."""
        tokens = self.tokens
        if tokens[at + 1] == ")":
            start = at - 1 - (tokens[at - 1] == "struct")
            is_call = tokens[start - 1].isidentifier() and tokens[start - 1] != "return"
            return (tokens[start] == "(" and (not is_call or bool(tokens[start].directive))
                    and tokens[at + 2] == "{" and self.lists_values(tokens, at + 2))
        if tokens[at + 1] == "{":
            return (tokens[at - 1] not in TAGS | ACCESS | {":", ">"}
                    and self.lists_values(tokens, at + 1))
        while True:
            at, dimensions = at + 1, 0
            while tokens[at].isidentifier():
                is_attribute = tokens[at][0] == "_" and tokens[at + 1] == "("
                at = closer(tokens, at + 1) + 1 if is_attribute else at + 1
            while tokens[at] == "[":
                at, dimensions = closer(tokens, at) + 1, dimensions + 1
            at += tokens[at] == "="
            if self.lists_values(tokens, at, dimensions):
                return True
            at = closer(tokens, at) + 1 if tokens[at] == "{" else at
            if tokens[at] != "," or tokens[at + 2] not in ("=", "["):
                return False

    def uses_later_member(self, at: int) -> bool:
        """Whether the constructor at `at` initialises a member from one that would come later."""
        tokens = self.tokens
        groups = {member.name: one for one in self.struct.groups for member in one.members}
        at = closer(tokens, at + 1) + 1
        at += tokens[at] == "noexcept"
        while tokens[at] in (":", ","):
            member = groups.get(tokens[at + 1])
            while tokens[at] not in ("", "(", "{"):
                at += 1
            end = closer(tokens, at)
            if member and any(used.old < member.old and used.new > member.new
                              for used in filter(None, map(groups.get, tokens[at:end]))):
                return True
            at = end + 1
        return False

    def is_list(self, at: int) -> bool:
        struct, word, before = self.struct, self.tokens[at], self.tokens[at - 1]
        if word == "}":
            return self.source is struct.source and at == struct.close and self.starts_list(at)
        if word == struct.tag and (struct.cxx or before == "struct" or " " not in struct.name):
            return self.starts_list(at)
        # Typedefs are slow to look up, and only C outside a kernel is given to them.
        if struct.cxx or struct.kernel or not word.isidentifier() or before in TAGS \
                or word in LOOSE or word in SIZING or word == "static" \
                or not (self.tokens[at + 1].isidentifier() or self.tokens[at + 1] == ")") \
                or not self.starts_list(at):
            return False
        print(f"?{struct.index} {word}", flush=True)
        return input() == "1"

    def check(self) -> None:
        struct = self.struct
        constructor = re.compile(rf"(?<!~ )\b{re.escape(struct.tag)} \(")
        is_constructed = struct.cxx and any(constructor.search(" ".join(one.words))
                                            for one in struct.statements)
        for at, word in enumerate(self.tokens[:-4]):
            if not is_constructed and self.is_list(at):
                how = "its members by their order"
            elif is_constructed and word == struct.tag and self.tokens[at + 1] == "(" \
                    and self.uses_later_member(at):
                how = "a member from one that would come later"
            else:
                continue
            raise Refusal(f"{self.source.path}:{word.line + 1} initialises {how}")


def read_request() -> List[Struct]:
    structs: List[Struct] = []
    for record in iter(input, ""):
        kind, *fields = record.split("\t")
        if kind == "type":
            structs.append(Struct(fields))
        elif kind == "unit":
            structs[-1].units.append(fields[0])
        elif kind == "group":
            structs[-1].groups.append(Group(fields))
        else:
            line, bits, name, own_name, before, after = fields
            structs[-1].groups[-1].members.append(
                Member(int(line), int(bits), name, bool(own_name), before, after))
    return structs


def find_top(paths: List[str]) -> str:
    """Where names start: the top of a git tree, the current folder, or what they have in common."""
    top = common = os.path.commonpath([os.path.dirname(path) for path in paths])
    while top != "/":
        if os.path.exists(top + "/.git"):
            return top
        top = os.path.dirname(top)
    return os.getcwd() if (common + "/").startswith(os.getcwd() + "/") else common


def main() -> None:
    sources: Dict[str, Source] = {}
    changed = []
    for struct in read_request():
        try:
            struct.patch(sources)
            changed.append(struct.name)
        except (Refusal, OSError) as refusal:
            print(f"!The patch leaves out {struct.name}: {refusal}.")
    edited = [source for source in sources.values() if source.edits]
    if not edited:
        print("!The patch is empty: there is no reorder, shrink or pad that it can make.")
        return
    top = find_top([source.path for source in edited])
    for source in edited:
        source.print_diff(top)
    print(f"=The patch changes {', '.join(changed)}; use git apply in {top}/")


if __name__ == "__main__":
    main()
