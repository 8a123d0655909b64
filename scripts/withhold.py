# SPDX-License-Identifier: GPL-2.0
"""C as it stands before some names exist: what unifdef does, but for statements and operands.

A name that is still to come counts as false, unless it is marked; a call of it does nothing.
"""

import re
from dataclasses import dataclass
from functools import cache

from items import Item, item, mask, words

TOKEN = re.compile(r'\w+|" *"|\|\||&&|\?:|->|<<=|>>=|[-+*/%&|^<>=!]=|[^\s\\]')
ASSIGNMENTS = {"=", "|=", "+=", "-=", "&=", "^=", "*="}
# Loosest last.  Each takes a false operand as none, but for '&&', which so takes a true one.
OPERATORS = ["|", "&&", "||", "?:"]
BOUNDS = {*ASSIGNMENTS, *OPERATORS, *";,?:([{}])", "return", "else", "case", ""}
SUCCEEDS = "=true"
CLOSER = {"(": ")", "[": "]", "{": "}"}


@dataclass
class Cut:
    text: str
    # A variable that has lost its declaration.
    orphan: str = ""


class Code:
    """One item's tokens.  A range of them is [first, end)."""

    def __init__(self, text: str) -> None:
        self.text = text
        found = list(TOKEN.finditer(mask(text)))
        self.spans = [token.span() for token in found]
        self.tokens = [token[0] for token in found] + [""]
        self.partner: dict[int, int] = {}
        self.outer: list[int] = []
        stack = [-1]
        for at, token in enumerate(self.tokens):
            if token in CLOSER.values():
                self.partner[at], self.partner[stack[-1]] = stack[-1], at
                stack.pop()
            self.outer.append(stack[-1])
            if token in CLOSER:
                stack.append(at)

    def starts_line(self, at: int) -> bool:
        return not at or "\n" in self.text[self.spans[at - 1][1]:self.spans[at][0]]

    def is_list(self, brace: int) -> bool:
        """Whether this opens an initialiser or an enum, and not a block or a struct."""
        before = self.tokens[brace - 1]
        return self.tokens[brace] == "{" and (
            before in ("=", ",", "enum") or self.tokens[brace - 2] == "enum" or
            before == "{" and self.is_list(brace - 1) or
            before == ")" and self.spans[brace - 1][1] == self.spans[brace][0])

    def ends_head(self, at: int) -> bool:
        """Whether this is the ')' of an if or a loop."""
        if self.tokens[at] != ")" or self.outer[at] < 0:
            return False
        word = self.tokens[self.partner[at] - 1]
        return word in ("if", "for", "while", "switch") or "for_each" in word

    def widen(self, first: int, end: int, over: set[str]) -> tuple[int, int]:
        """Takes in the rest of the operand, and goes on over those bounds."""
        while not self.ends_head(first - 1):
            token = self.tokens[first - 1]
            if token in (")", "]") or token == "}" and self.is_list(self.partner[first - 1]):
                first = self.partner[first - 1]
            elif token in BOUNDS - over:
                break
            else:
                first -= 1
        while not self.ends_head(end - 1):
            if self.tokens[end] in ("(", "[") or self.is_list(end):
                end = self.partner[end] + 1
            elif self.tokens[end] in BOUNDS - over:
                break
            else:
                end += 1
        return first, end

    def source(self, first: int, end: int) -> str:
        return self.text[self.spans[first][0]:self.spans[end - 1][1]]

    def replace(self, first: int, end: int, text: str) -> Cut:
        return Cut(self.text[:self.spans[first][0]] + text + self.text[self.spans[end - 1][1]:])

    def drop_lines(self, first: int, end: int) -> Cut:
        """With the comment above them, and any beside them."""
        before = self.text[:self.spans[first][0]].rstrip("\t ")
        comment = re.search(r"^\t+/\*((?!\*/).)*\*/\n\Z", before, re.M | re.S)
        after = self.text[self.spans[end - 1][1]:].partition("\n")[2]
        return Cut(before[:comment.start() if comment else None] + after)

    def drop_operand(self, first: int, end: int, operator: str) -> Cut:
        """The operand goes with the operator before it, or else with the one after."""
        if self.tokens[first - 1] == operator:
            return Cut(self.text[:self.spans[first - 2][1]] + self.text[self.spans[end - 1][1]:])
        return Cut(self.text[:self.spans[first][0]] + self.text[self.spans[end + 1][0]:])

    def statement_end(self, at: int) -> int:
        if self.tokens[at] == "{":
            return self.partner[at] + 1
        if self.tokens[at + 1] == "(" and self.ends_head(self.partner[at + 1]):
            end = self.statement_end(self.partner[at + 1] + 1)
            has_else = self.tokens[at] == "if" and self.tokens[end] == "else"
            return self.statement_end(end + 1) if has_else else end
        while self.tokens[at] != ";":
            at = self.partner[at] + 1 if self.tokens[at] in CLOSER else at + 1
        return at + 1

    def drop_statement(self, first: int, end: int) -> Cut:
        """An if or a loop goes with its body."""
        if self.tokens[first - 1] == "{" and self.tokens[end] == "}" and self.outer[first - 1] >= 0:
            return self.drop_statement(first - 1, end + 1)
        if self.tokens[first - 1] == "else":
            return self.drop_operand(first, end, "else")
        if not self.ends_head(first - 1):
            return self.drop_lines(first, end)
        if self.tokens[end] == "else":
            head = self.partner[first - 1]
            return self.replace(head, end + 1, f"(!{self.source(head, first)})")
        return self.drop_statement(self.partner[first - 1] - 1, end)

    def decide(self, head: int, value: bool) -> Cut:
        """Keeps the branch of an if that is taken."""
        first = self.partner[head + 1] + 1
        end, whole = self.statement_end(first), self.statement_end(head)
        if self.tokens[head] != "if" or not value and end == whole:
            return self.drop_statement(head, whole)
        if not value:
            first, end = end + 1, whole
        if self.tokens[first] == "if" and not value or self.tokens[head - 1] == "else":
            return self.replace(head, whole, self.source(first, end))
        if self.tokens[first] == "{":
            first, end = first + 1, end - 1
        return self.replace(head, whole, self.source(first, end).replace("\n\t", "\n"))

    def choose(self, question: int, value: bool) -> Cut:
        """The same for 'a ? b : c'."""
        first, _ = self.widen(question, question, set(OPERATORS))
        _, colon = self.widen(question + 1, question + 1, set(OPERATORS))
        _, end = self.widen(colon + 1, colon + 1, {*OPERATORS, "?", ":"})
        return self.replace(first, end, self.source(question + 1, colon) if value else
                            self.source(colon + 1, end))

    def drop_case(self, first: int, colon: int) -> Cut:
        end = colon + 1
        while self.tokens[first - 1] != ":" and self.tokens[end] not in ("case", "default", "}"):
            end = self.statement_end(end)
        return self.drop_lines(first, end)

    def drop_declarator(self, first: int, end: int) -> Cut:
        """One of several; the first of them starts with the type."""
        name = next((at for at in range(first, end) if self.tokens[at] in ("=", "[", ":")), end) - 1
        while self.tokens[name - 1] == "*":
            name -= 1
        return self.drop_operand(first if self.tokens[first - 1] == "," else name, end, ",")

    def drop_whole(self, first: int, end: int) -> Cut:
        """An expression or a declarator goes that is no operand of another."""
        first, end = self.widen(first, end, {*ASSIGNMENTS, *OPERATORS, "?"})
        if self.tokens[end] == ":" and self.tokens[end + 1].isdigit():
            end += 2
        outer, several = self.outer[first], "," in (self.tokens[first - 1], self.tokens[end])
        if self.is_list(outer):
            if self.is_list(self.outer[outer]) and not self.starts_line(self.partner[outer]):
                return self.drop_whole(outer, self.partner[outer] + 1)
            if self.starts_line(first) and self.starts_line(end + (self.tokens[end] == ",")):
                return self.drop_lines(first, end + (self.tokens[end] == ","))
            return self.drop_operand(first, end, ",") if several else self.replace(first, end, "")
        if self.tokens[0] == "#" and several:
            return self.drop_operand(first, end, ",")
        cut = self.drop_declarator(first, end) if several else self.drop_statement(first, end + 1)
        declares = re.match(r"(?:(?:\w+[\s*]+)+|\**(?=.*,$))(\w+)(\[.*?\])? ?[=;,]",
                            self.source(first, end + 1), re.S)
        return Cut(cut.text, declares[1] if declares and "(" in self.tokens[:outer] else "")

    def drop(self, first: int, end: int, value: bool = False) -> Cut:
        """Simplifies the code around tokens that have this value."""
        inner = first, end
        first, end = self.widen(first, end, set())
        if self.tokens[first] == "!" and first < inner[0] or \
           "!=" in self.tokens[first:inner[0]] + self.tokens[inner[1]:end]:
            value = not value
        for level, operator in enumerate(OPERATORS, 1):
            if operator in (self.tokens[first - 1], self.tokens[end]):
                if value == (operator == "&&"):
                    return self.drop_operand(first, end, operator)
                first, end = self.widen(first, end, set(OPERATORS[:level]))

        before, outer = self.tokens[first - 1], self.outer[first]
        if self.tokens[end] == "?" or before == "?":
            return self.choose(end, value) if self.tokens[end] == "?" else \
                self.choose(first - 1, False)
        if before == "case":
            return self.drop_case(first - 1, end)
        then = self.widen(first - 1, first - 1, set())[0] if before == ":" else 0
        if then and self.tokens[then - 1] == "?":
            return self.choose(then - 1, True)
        if before == "return":
            kind = self.source(0, self.tokens.index("("))
            return self.replace(first, end, "NULL" if "*" in kind else
                                str(value).lower() if "bool" in kind else "0")
        if self.tokens[outer] not in ("(", "["):
            return self.decide(self.partner[end - 1] - 1, False) if self.ends_head(end - 1) else \
                self.drop_whole(first, end)
        if self.ends_head(self.partner[outer]):
            return self.decide(outer - 1, value)
        is_call = re.match(r"(?!return$)[\w)\]]", self.tokens[outer - 1])
        return self.drop(outer, self.partner[outer] + 1, value and not is_call)


def tidy(text: str) -> str:
    text = re.sub(r"(?<=\{\n)\n+|(?<=\n\n)\n+|(?<=\n)\n(?=\t*\})", "", text)
    text = re.sub(r"(?<!else if)(?<!else)( \(.*\)) \{\n(.*;\n)\t+\}\n", r"\1\n\2", text)
    text = re.sub(r"^(\t+)((?:else )?if \(!\(.*\)\)) (?=[*\w])", r"\1\2\n\1\t", text, flags=re.M)
    # What follows a return is never reached.
    return re.sub(r"^(\treturn[^;]*;\n)(?!\w+:).+?^\}", r"\1}", text, flags=re.M | re.S)


def reads(name: str, body: str) -> int:
    return len(re.findall(rf"(?<![.\w])(?<!->){name}\b(?! = |:)", body))


def is_set(name: str, body: str) -> bool:
    return bool(re.search(rf"(?<![.\w])(?<!->){name} \|?= |(?<!&)&{name}\b", body))


def locals_left_over(before: str, after: str) -> set[str]:
    """The variables that the function declares, and has stopped reading or setting."""
    old, new = (mask(text).partition("\n{\n")[2] for text in (before, after))
    lines = "\n".join(re.findall(r"^\t+(?!return|goto|else)\w+ [\w *]+[\[=,;][^{\n]*", new, re.M))
    return {name for name in words(lines)
            if (found := re.search(rf"[\w,] \**{name}( =|[\[,;])", lines)) and
            (reads(name, new) == (found[1] != " =") < reads(name, old) or
             not is_set(name, new) and is_set(name, old))}


def mark_unused_parameters(before: str, after: str) -> str:
    head, brace, body = after.partition("\n{\n")
    for name in re.findall(r"(\w+)[,)]", mask(head)) if brace else []:
        if not reads(name, mask(body)) and reads(name, mask(before).partition(brace)[2]):
            head = re.sub(rf"\b({name})(?=[,)](?![\s\S]*\*/))", r"\1 __maybe_unused", head)
    return head + brace + body


@cache
def without(one: Item, names: frozenset[str]) -> Item:
    """The item before those names exist; it is empty if it needs one in its head."""
    text, local = one.text, set[str]()
    while True:
        code = Code(text)
        at = next((at for at, token in enumerate(code.tokens) if token in names or
                   at > 1 and "".join(code.tokens[at - 2:at + 1]) in names or
                   token in local and code.tokens[at - 1] not in (".", "->")), None)
        if at is None:
            if not (more := locals_left_over(one.text, tidy(text)) - local):
                break
            local |= more
            continue
        if code.tokens[0] != "#" and "{" not in code.tokens[:at] and len(item(text).names) < 2:
            return item("")
        cut = code.drop(at, at + 1, code.tokens[at] + SUCCEEDS in names)
        text = cut.text
        local |= {cut.orphan} - {""}
    for name in one.parts - item(text).parts:
        text = re.sub(rf"^ \* @{name}:.*\n( \*\t.*\n)*", "", text, flags=re.M)
    return item(mark_unused_parameters(one.text, tidy(text)))
