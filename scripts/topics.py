# SPDX-License-Identifier: GPL-2.0
"""A man page or a shell test as it stands before some topics are part of perf."""

import re

# A paragraph, a row of a table or an item of a list, with what a '+' attaches to it.
PASSAGE = re.compile(r".+\n(?:(?![\t ]*(?:- |\|)).+\n)*\n*|\n+")
SECTION = re.compile(r"^(?=.+\n-{4,}\n)", re.M)
FUNCTION = re.compile(r"^(?:#.*\n)*(\w+)\(\) \{\n((?s:.*?))^\}\n\n?", re.M)


def naming(topics: set[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])({'|'.join(map(re.escape, sorted(topics)))})(?![\w-])")


def page_without(text: str, topics: set[str], stock: str) -> str:
    """Less the sections and the passages that name one, unless the stock page has them."""
    named, kept = naming(topics), ""
    for section in SECTION.split(text):
        if not stock and named.search(section.partition("\n")[0]):
            continue
        for passage in PASSAGE.findall(section):
            if not named.search(passage) or passage.strip() in stock:
                kept += passage
            elif passage.endswith("\n\n") and not kept.endswith("\n\n"):
                kept += "\n"
    return kept.rstrip("\n") + "\n" if kept != text else text


def script_without(text: str, topics: set[str]) -> str:
    """Less the functions that name one, and the functions and the lines that call those."""
    gone: set[str] = set()
    while found := next((function for function in FUNCTION.finditer(text)
                         if naming(topics | gone).search(function[2])), None):
        gone.add(found[1])
        text = text.replace(found[0], "")
    return "".join(line for line in text.splitlines(True)
                   if not (gone and naming(gone).search(line) and not line.startswith("#")))
