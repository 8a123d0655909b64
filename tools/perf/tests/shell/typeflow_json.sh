#!/bin/bash
# typeflow: the profile as JSON
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
must gcc -O2 -g -Wl,--build-id=0x0123456789abcdef0123456789abcdef01234567 \
	"$FIXTURES/views/layout.c" -o layout

# json FILE <PYTHON: with the file as "top", and its types by name as "types"
json() {
	python3 -c "import json, sys
top = json.load(open(sys.argv[1], encoding='utf-8'))
types = {kind['type']: kind for dso in top['dsos'] for kind in dso['types']}
exec(sys.stdin.read())" "$1" || fail "wrong JSON in $1"
}

test_format() {
	samples -e precise -e page-faults layout get_id/0,period=5 is_seven/0,period=7 \
		set_id/0,period=100 bump_tx/0,count=2 read_local past_rx/0,event=1 count_total/0
	ok perf annotate --data-type-json=profile.json
	lacks .
	json profile.json <<-'EOF'
	assert top["version"] == 1
	assert set(top["machine"]) == {"hostname", "os_release", "perf_version", "arch",
	    "nrcpus_online", "nrcpus_avail", "cpudesc", "cpuid", "total_memory_kb", "cmdline",
	    "captured_on", "cacheline_size"}
	assert top["machine"]["arch"] == "x86_64" and top["machine"]["cacheline_size"] == 64
	assert top["dsos"][0]["dso"].endswith("/layout") and len(types) == 2
	conn = types["struct conn"]
	members = {member["name"]: member for member in conn["members"]}
	assert conn["size"] == 216 and len(members) == 14
	assert members["name"] == {"type": "char[60]", "name": "name", "offset": 17, "size": 60}
	assert (members["kind"]["bit_offset"], members["kind"]["bit_size"]) == (1, 3)
	stats = members["stats"]["children"]
	assert [(m["name"], m["offset"]) for m in stats] == [("rx", 80), ("tx", 88)]
	assert [m["name"] for m in members[""]["children"]] == ["count", "real"]
	cycles, faults = conn["histograms"]
	assert (cycles["total_samples"], cycles["total_period"]) == (6, 115)
	assert cycles["samples"] == [
	    {"offset": 0, "nr_samples_load": 3, "nr_samples_store": 1, "period_load": 13,
	     "period_store": 100, "member": "id", "nr_samples_stack": 1, "period_stack": 1},
	    {"offset": 88, "nr_samples_load": 0, "nr_samples_store": 2, "period_load": 0,
	     "period_store": 2, "member": "stats.tx"}]
	assert "faults" in faults["event"] and [s["offset"] for s in faults["samples"]] == [144]
	scalar, = (kind for kind in types.values() if kind is not conn)
	assert scalar["members"] == [] and len(scalar["histograms"]) == 1
	EOF

	for command in report 'report --header -s type' 'annotate --data-type'; do
		# shellcheck disable=SC2086 # it is several words
		ok perf $command --data-type-json=-
		cmp out profile.json || fail "another export from $command"
	done
	ok perf report -s type --data-type-json=other.json
	has 'struct conn'
	ok perf annotate --data-type=conn --data-type-json -
	json out <<<'assert list(types) == ["struct conn"]'
}

test_recorded() {
	can_record || return
	must perf record -q -e page-faults:u -c 1 -o - ./layout >pipe.data
	ok sh -c 'cat pipe.data | perf report -i - --data-type-json=-'
	json out <<<'assert top["machine"]["captured_on"] is None'

	must gcc -O2 -g -pthread -Wl,--build-id=0x0123456789abcdef0123456789abcdef01234567 \
		"$FIXTURES/views/sharing.c" -o $'a "b"\\\n\xff'
	must perf record -q -N -o perf.data -e page-faults:u -c 1 $'./a "b"\\\n\xff'
	ok perf annotate --data-type=counters --data-type-json=-
	json out <<-'EOF'
	import os
	assert top["dsos"][0]["build_id"] == "0123456789abcdef0123456789abcdef01234567"
	assert top["machine"]["hostname"] == os.uname().nodename
	assert "perf" in top["machine"]["cmdline"][0]
	assert top["dsos"][0]["dso"].endswith('/a "b"\\??')
	assert types["struct counters"]["histograms"][0]["total_samples"] == 40
	EOF
}

test_periods_in_mem_mode() {
	samples layout get_id/0,period=5,weight=300,addr=0x7000000,src=load-ram \
		get_id/0,period=5,weight=0,addr=0x7000000,src=load-l1
	ok perf report --mem-mode --data-type-json=-
	json out <<-'EOF'
	sample, = types["struct conn"]["histograms"][0]["samples"]
	assert top["events"][0]["total_period"] == sample["period_load"] == 10
	assert (sample["weight_load"], sample["nr_weighted_load"]) == (300, 1)
	EOF
}

test_owners() {
	cat >owner.c <<-EOF
	struct node { long key; };
	struct table { struct node *first; void *raw; };
	long get_key(struct table *table) { return table->first->key; }
	long get_raw(struct table *table) { return *(long *)table->raw; }
	int main(void) {}
	EOF
	must gcc -O2 -g owner.c -o owner
	samples owner get_key/1,count=30,addr=0x7000000 get_raw/1,count=10,addr=0x8000000
	ok perf report --data-type-json=-
	json out <<-'EOF'
	first, raw = top["owners"]
	assert (first["type"], first["member"], first["percent"]) == ("struct table", "first", 75)
	assert [kind["type"] for kind in first["types"] + raw["types"]] == ["struct node", "(unknown)"]
	assert [(line["source"], line["function"]) for line in first["lines"]] == [("owner.c:3", "get_key")]
	assert types["struct node"]["members"][0]["sites"][0]["source"] == "owner.c:3"
	assert [row["type"] for row in top["data_structures"]] == ["struct node"]
	assert top["events"][0]["untyped"] == [{"class": "(unknown)", "nr_samples": 10, "period": 10}]
	assert top["sharing"]["findings"] == []
	EOF
}

test_memory() {
	samples -e precise -e page-faults layout get_id/0 set_id/0,event=1,count=4,period=1 \
		bump_tx/0,event=1,count=2,period=1 count_total/0,event=1,count=2,period=1
	ok perf report --data-type-json=-
	json out <<-'EOF'
	conn, scalar = top["memory"]
	assert (conn["bytes"], conn["percent"], scalar["bytes"]) == (6 * 4096, 75, 2 * 4096)
	assert conn["identity"] == types["struct conn"]["identity"] and "faults" in conn["measure"]
	assert conn["first_touch"] and conn["function"] == "set_id"
	EOF
	for filter in --data-type=conn --percent-limit=50; do
		ok perf annotate "$filter" --data-type-json=-
		json out <<<'assert [row["type"] for row in top["memory"]] == ["struct conn"]'
	done
}

test_one_site_for_an_instruction() {
	samples -e cpu-clock layout get_id/0,next=1,count=5 get_id/0,exact=1,count=2
	ok perf report --data-type-json=-
	json out <<-'EOF'
	site, = types["struct conn"]["members"][0]["sites"]
	assert site["nr_samples_load"] == 7 and top["memory"] == []
	EOF
}

test_no_types() {
	must gcc -O2 "$FIXTURES/views/layout.c" -o plain
	samples plain get_id/0
	ok perf report --data-type-json=-
	json out <<<'assert top["dsos"] == [] and top["events"][0]["typed_samples"] == 0'
}

test_format
test_recorded
test_periods_in_mem_mode
test_owners
test_memory
test_one_site_for_an_instruction
test_no_types
finish
