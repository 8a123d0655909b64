#!/bin/bash
# typeflow: the profile as a web page
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
need g++ chromium

# Keeps the browser away from the machine's buses.
export DBUS_SYSTEM_BUS_ADDRESS=unix:path=$work/no-bus
export DBUS_SESSION_BUS_ADDRESS=unix:path=$work/no-bus

# browse PAGE <SCRIPT: runs it after the page's own; ./out gets what it says, and any error
browse() {
	{
		sed '/^<body>/q' "$1"
		cat <<-'EOF'
		<script>
		let said = "\n";
		const say = (label, ...texts) => said += `${label}: ${texts.join("|")}\n`;
		const all = selector => [...document.querySelectorAll(selector)];
		const texts = selector => all(selector).map(node => node.textContent);
		addEventListener("error", error => say("error", error.message));
		</script>
		EOF
		sed '1,/^<body>/d' "$1"
		echo "<script>$(cat)</script>"
		echo '<script>document.documentElement.textContent = said</script>'
	} >test.html
	ok chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
		--disable-component-update --host-resolver-rules='MAP * ~NOTFOUND' \
		--user-data-dir="$work/chromium" --dump-dom "file://$work/test.html"
	sed -i 's/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g' out
	lacks '^error:'
}

test_page() {
	must gcc -O2 -g "$fixtures/views/layout.c" -o layout
	samples layout get_id/0,tid=1,count=2 set_last/0,tid=1 bump_tx/0,tid=1,count=4 \
		set_id/0,tid=2 read_local count_total/0,count=20
	ok perf annotate --data-type-html=page.html
	lacks '(src|href)=|https?:|@import|url\(' page.html
	browse page.html <<-'EOF'
	say("ranked", ...texts("#types .name"));
	all("#search")[0].value = "STATS.tx";
	all("#search")[0].dispatchEvent(new Event("input"));
	say("found", ...texts("#types .name"));
	all("#types button")[0].click();
	say("lines", all("#map .line").length);
	say("holes", all("#map .hole").length > 0);
	say("hottest", ...texts("#sites h3"));
	all(".cell").find(cell => cell.textContent.startsWith("id")).click();
	say("sites", ...texts("#sites td.text"));
	say("sharing", ...texts("#sharing li"));
	say("advice", texts("#advice pre")[0].split("\n")[0]);
	all("main > button")[1].click();
	say("stack", ...texts("#sites td.text"));
	EOF
	has '^ranked: long( int)?\|struct conn$'
	has '^found: struct conn$'
	has '^lines: 4$'
	has '^holes: true$'
	has '^hottest: Code that accesses stats.tx$'
	has '^sites: get_id\+0x[0-9]\|layout.c:[0-9]+\|set_id'
	has '^sharing: possible true sharing: id '
	has '^advice: struct conn \{$'
	has '^stack: (on_stack|read_local)\+'
}

test_names() {
	local name="</script><!--<script>\"\\'&amp;<img src=x onerror=say('error')>"

	must g++ -O2 -g "$fixtures/views/names.cc" -o names
	must python3 -c 'import sys
data = open("names", "rb").read()
open("names", "wb").write(data.replace(b"X" * 64, sys.argv[1].encode().ljust(64, b"\x1b")))' "$name"
	samples names length/all
	ok perf report --data-type-html=page.html --data-type-json=profile.json
	browse page.html <<-'EOF'
	say("type", ...texts("h2"));
	say("members", ...texts(".cell"));
	say("advice", texts("#advice pre")[0].replaceAll("\n", " "));
	say("elements", all("img").length);
	EOF
	has '^type: struct vector<int>$'
	has '^elements: 0$'
	[ "$(grep -cF -- "$name" out)" = 2 ] || fail "the member's name did not stay text"

	ok python3 -c 'import json
kind = json.load(open("profile.json"))["dsos"][0]["types"][0]
print(kind["type"], kind["members"][1]["name"])'
	grep -qF -- "struct vector<int> $name?" out || fail "the JSON has other names"
}

test_page
test_names
finish
