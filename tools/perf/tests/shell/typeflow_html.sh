#!/bin/bash
# typeflow: the profile as a web page
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
need g++ chromium llvm-objdump

# Keeps the browser away from the machine's buses.
export DBUS_SYSTEM_BUS_ADDRESS=unix:path=$WORK/no-bus
export DBUS_SESSION_BUS_ADDRESS=unix:path=$WORK/no-bus

# page NAME SAMPLES-ARGUMENT...
page() {
	samples "${@:2}"
	ok perf report --data-type-html="$1.html"
}

must gcc -O2 -g "$FIXTURES/views/layout.c" -o layout
page plain layout get_id/0,count=20 set_last/0,count=200 bump_tx/0,count=60 set_id/0,count=10 \
	get_real/0,count=20 read_local count_total/0,count=20
lacks '(src|href)=|https?:|@import|url\(' plain.html
page advised layout set_last/all,count=100
page memory -e precise -e page-faults layout get_id/0,src=load-hitm,weight=200,addr=0x1000,count=3 \
	bump_tx/0,src=load-l1,weight=5,addr=0x1058 set_last/0,event=1
page shared layout get_id/0,tid=1,count=20 set_id/0,tid=2,count=20
page empty layout main

must gcc -O2 -g -fPIC -shared -nostdlib -Wl,-Bsymbolic -fno-omit-frame-pointer -DHELPERS_ONLY \
	"$FIXTURES/origins.c" -o origins
page origins --lbr origins follow/1 \
	"spin_lock/0,chain=$(after_call origins two_owners 'call.*spin_lock')"

must g++ -O2 -g "$FIXTURES/views/page.cc" -o state
page state -e precise -e page-faults state get_second/0,count=30 get_owner/0 get_count/0 get_uses/0 \
	get_leaf/all,count=9 get_other/0,count=50 get_apples/0 get_oranges/0 get_size/0 main \
	get_other/0,event=1
if can_record; then
	must perf record -q -N -e page-faults:u -c 1 -o perf.data ./layout some words
	ok perf report --data-type-html=recorded.html
fi

name="</script><!--<script>\"\\'&amp;<img src=x onerror=say('error')>"
must g++ -O2 -g "$FIXTURES/views/names.cc" -o names
must python3 -c 'import sys
data = open("names", "rb").read()
open("names", "wb").write(data.replace(b"X" * 64, sys.argv[1].encode().ljust(64, b"\x1b")))' "$name"
page names names length/all

ok python3 -B "$LIB/typeflow_page.py" "$name"

ok perf report --data-type-json=profile.json
ok python3 -c 'import json
kind = json.load(open("profile.json"))["dsos"][0]["types"][0]
print(kind["type"], kind["members"][1]["name"])'
grep -qF -- "struct vector<int> $name?" out || fail "the JSON has other names"
finish
