# SPDX-License-Identifier: GPL-2.0
"""A man page as it stands before some topics are part of perf."""

import re

# A paragraph, a row of a table or an item of a list, with what a '+' attaches to it.
PASSAGE = re.compile(r".+\n(?:(?![\t ]*(?:- |\|)).+\n)*\n*|\n+")
SECTION = re.compile(r"^(?=.+\n-{4,}\n)", re.M)


def without(text: str, topics: set[str], stock: str = "") -> str:
    """Less the sections and the passages that name one, unless the stock page has them."""
    if not topics:
        return text
    named = re.compile(rf"(?<![\w-])({'|'.join(map(re.escape, sorted(topics)))})(?![\w-])")
    kept = ""
    for section in SECTION.split(text):
        if not stock and named.search(section.partition("\n")[0]):
            continue
        for passage in PASSAGE.findall(section):
            if not named.search(passage) or passage.strip() in stock:
                kept += passage
            elif passage.endswith("\n\n") and not kept.endswith("\n\n"):
                kept += "\n"
    return kept.rstrip("\n") + "\n" if kept != text else text
