# SPDX-License-Identifier: GPL-2.0
"""Uses the pages that typeflow_html.sh has written in this folder, as a person would.

usage: python3 typeflow_page.py HOSTILE-NAME
"""

import sys
from pathlib import Path

from typeflow_browser import Browser


def page(name):
    return Path(name + ".html").resolve().as_uri()


def same(actual, expected):
    assert actual == expected, f"{actual!r} is not {expected!r}"


def holds(texts, *parts):
    for part in parts:
        assert part in "\n".join(texts), f"{part!r} is not in {texts!r}"


def open_conn(browser, name="plain", **window):
    browser.open(page(name), **window)
    browser.click("#types .name", "struct conn")


def test_overview(browser):
    browser.open(page("advised"))
    same(browser.texts("h2"), ["Overview"])
    holds(browser.texts("main dd"), "cycles", "x86_64")
    holds(browser.texts("#structures td"), "100.0%", "struct conn", "layout.c:")
    holds(browser.texts("#sharing"), "Verdict: ")
    holds(browser.texts("#findings li"), "reorder", "struct conn")
    browser.click("#findings a")
    same(browser.texts("h2"), ["struct conn"])
    holds([browser.value("document.title")], "struct conn")


def test_addresses(browser):
    open_conn(browser)
    browser.click("#members tr.pick", "id")
    browser.reload()
    same(browser.texts("#sites h3"), ["Code that accesses id"])
    address = browser.value("location.href")
    browser.click("#types .name", "long")
    browser.back()
    same(browser.texts("#sites h3"), ["Code that accesses id"])
    browser.open(address)
    same(browser.texts("h2, #sites h3"), ["struct conn", "Code that accesses id"])


def test_figures(browser):
    open_conn(browser)
    same(browser.texts("#members td:first-child"), ["last", "stats.tx", "id", "real"])
    shares = browser.texts("#members td:nth-child(3)")
    assert abs(sum(float(share[:-1]) for share in shares) - 100) < 0.2, shares
    listed = browser.texts("#types [aria-current=true] .share")[0]
    holds(browser.texts("#facts"), f"{listed} of the profile")
    same(len(browser.texts("#map .line")), 4)
    assert browser.texts("#map .hole")
    browser.click(".cell", "id")
    holds(browser.texts("#sites td"), "get_id+0x", "layout.c:", "set_id")
    browser.click("main a", "On the stack")
    holds(browser.texts("#sites td"), "layout.c:")
    same(browser.texts("#members td:first-child"), ["id"])


def test_sharing(browser):
    open_conn(browser, "shared")
    holds(browser.texts("#sharing li"), "possible true sharing: id ")


def test_search(browser):
    for words, found, member in [("STATS.tx", ["struct conn"], "stats.tx"),
                                 ("get_real", ["struct conn"], "real"),
                                 ("views", [], None)]:
        browser.open(page("plain"))
        browser.press("/", *words)
        same(browser.texts("#types .name"), found)
        if member:
            browser.press("Enter")
            same(browser.texts("#sites h3"), [f"Code that accesses {member}"])
    browser.open(page("plain"))
    browser.press("/", *"layout.c")
    same(len(browser.texts("#types .name")), 2)


def test_keys(browser):
    browser.open(page("plain"))
    browser.press("Tab", "Enter")
    same(browser.value("document.activeElement.tagName"), "MAIN")
    browser.press("/", "ArrowDown", "Enter")
    same(browser.texts("h2"), ["struct conn"])
    for _ in range(5):
        if not browser.texts("tr:focus"):
            browser.press("Tab")
    browser.press("ArrowDown")
    same(browser.texts("#sites h3"), ["Code that accesses stats.tx"])


def test_small_windows(browser):
    for width in 1100, 390:
        open_conn(browser, width=width, height=500)
        browser.click(".cell", "id")
        assert browser.is_in_view("#sites h3"), width
        same(browser.value("document.documentElement.scrollWidth <= innerWidth"), True)
    assert browser.box(".cell", "id")["width"] > 20
    assert browser.box("#sites td", "get_id")["width"] > 60


def test_declaration(browser):
    open_conn(browser, "advised")
    text, = browser.texts("#advice pre")
    assert text.startswith("struct conn {\n") and text.endswith("\n};\n"), text


def test_events(browser):
    open_conn(browser, "memory")
    holds(browser.texts("#members th"), "Latency", "L1 miss", "HITM")
    same(browser.texts("#members tr.pick:nth-child(2) td"),
         ["id", "0", "75.0%", "3", "0", "200", "100.0%", "3"])
    browser.press("/", "Tab", "ArrowDown")
    holds(browser.texts("header"), "faults")
    same(browser.texts("#members td:first-child"), ["last"])
    browser.click("header a")
    same(browser.texts("#memory td")[:3], ["100.0%", "4 KiB", "struct conn"])
    holds(browser.texts("#memory td"), "first touched at layout.c:")
    same(browser.texts("#structures"), [])


def test_owners(browser):
    browser.open(page("origins"))
    holds(browser.texts("#owners td"), "struct link.next")
    browser.click("#types .name", "struct account")
    holds(browser.texts("#sites td"), "\u2192")


def test_workload(browser):
    if Path("recorded.html").exists():
        browser.open(page("recorded"))
        holds(browser.texts("header"), "Data types of layout", "some words")
    browser.open(page("state"))
    holds(browser.texts("header"), "Data types of state")
    holds(browser.texts("#untyped td"), "(no memory access)")


def open_state(browser, **window):
    browser.open(page("state"), **window)
    browser.click("#types .name", "struct State")


def test_members(browser):
    open_state(browser)
    same(browser.texts("#map .hole"), [])
    holds(browser.texts(".cell"), "first", "second")
    behind = dict(zip(browser.texts("#members td:first-child"),
                      browser.texts("#members td:last-child")))
    same([name for name, share in behind.items() if share], ["left"])
    browser.click("#members tr.pick", "lock.owner")
    browser.click("#sites a", "lock")
    holds(browser.texts("#sites td"), "get_owner", "get_count")


def test_owner(browser):
    open_state(browser)
    browser.click("#members tr.pick", "left")
    browser.click("#sites h3 a")
    same(browser.texts("h2"), ["struct State.left"])
    holds(browser.texts("#behind td"), "struct Leaf", "get_leaf", "page.cc:")
    assert browser.value("document.activeElement !== document.body")


def test_search_ranks(browser):
    for words, member in [("use_count", "use_count"), ("state.lock", "lock"),
                          ("views/page.cc", None), ("get_count", "lock.count")]:
        browser.open(page("state"), height=400)
        browser.press("/", *words, "Enter")
        assert browser.is_in_view("h2") and browser.is_in_view("#sites td"), words
        if member:
            same(browser.texts("h2, #sites h3"), ["struct State", f"Code that accesses {member}"])
    holds(browser.texts("tr.marked"), "get_count")
    assert browser.is_in_view("tr.marked")


def test_stale_links(browser):
    browser.open(page("state") + "#type=struct+State&member=gone")
    holds(browser.texts("#notice"), "no member gone")
    browser.open(page("state") + "#type=struct+Gone")
    holds(browser.texts("#notice"), "struct Gone has no samples")
    open_state(browser)
    browser.press("/", "Tab", "ArrowDown")
    holds(browser.texts("#notice"), "struct State has no samples of", "faults")
    same(browser.texts("#findings li"), [])
    holds(browser.texts("header"), "faults")


def test_long_names(browser):
    browser.open(page("state"), width=1280)
    names = [name for name in browser.texts("#types .name") if "Outer" in name]
    holds(names, "Apple", "Orange")
    assert len(names) == 2 and max(map(len, names)) < 100, names
    browser.click("#types .name", "class std::vector")
    holds(browser.texts("#sites td"), "page.cc:", "in stl_vector.h:")


def test_empty(browser):
    browser.open(page("empty"))
    holds(browser.texts("main"), "No sample has a data type.")
    browser.press("/", "x", "Enter")


def test_names(browser):
    browser.open(page("names"))
    browser.click("#types a")
    same(browser.texts("h2"), ["struct vector<int>"])
    holds(browser.texts(".cell"), sys.argv[1])
    same(browser.texts("img"), [])


def main():
    browser = Browser(Path("chromium").resolve())
    try:
        for name, test in globals().items():
            if name.startswith("test_"):
                test(browser)
    finally:
        browser.close()


if __name__ == "__main__":
    main()
