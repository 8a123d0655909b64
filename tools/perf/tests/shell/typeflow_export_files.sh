#!/bin/bash
# typeflow: exports never leave half a file
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
must gcc -O2 -g "$FIXTURES/views/layout.c" -o layout
samples layout all

# shellcheck disable=SC2317 # called through refused
with_small_files() {
	(ulimit -f 1 && "$@")
}

test_refusals() {
	refused 'missing/file: No such file' perf "$1" "$2=missing/file"
	refused 'needs the name of a file' perf "$1" "$2="
	refused 'cannot be combined with -D' perf "$1" "$2=new" -D
	refused 'Is a directory' perf "$1" "$2=."
	refused 'it is the recording' perf "$1" "$2=./perf.data"
	refused 'standard output: No space left' sh -c "perf $1 $2=- >/dev/full"
	refused 'Standard output cannot take' perf "$1" "$2=-" --type-layout

	echo good >kept
	refused 'kept: File too large' with_small_files perf "$1" "$2=kept"
	refused 'new: File too large' with_small_files perf "$1" "$2=new"
	refused 'no-such.data' perf "$1" -i no-such.data "$2=kept"
	has '^good$' kept
	ok ls -A
	lacks '^new$|^\.perf-'
}

test_targets() {
	refused "No data type 'nosuch'" perf annotate --data-type=nosuch --data-type-json=none
	refused 'cannot be combined' perf report --stats --data-type-json=none
	refused 'cannot be combined' perf annotate --type-explain=main+0 --data-type-json=none
	echo old >target
	chmod 600 target
	ln -s target link
	ok perf annotate --data-type-json=link
	has '"version": 1' target
	ok stat -c '%F %a' link target
	has '^symbolic link'
	has '^regular file 600$'

	ok perf annotate --data-type-json=>(cat >piped)
	wait $!
	cmp piped target || fail "a pipe got other JSON"
	ok perf report --data-type-json=/dev/stdout
	cmp out target || fail "/dev/stdout got other JSON"

	refused 'both the JSON and the HTML' perf report --data-type-json=one --data-type-html=one
	ok perf report --data-type-json=one --data-type-html=two
	has '^<!DOCTYPE html>' two
}

test_nothing_is_lost() {
	refused 'both the JSON and the HTML' perf report --data-type-json=new --data-type-html=./new
	refused 'Standard output cannot take' perf report --data-type-json=- --data-type-html=out
	must mkdir folder
	must cp perf.data folder/data
	for file in folder/data folder/data.0; do
		refused 'it is a recording' perf report --data-type-json=$file
	done
	cmp perf.data folder/data || fail "the recording has changed"
}

# The rest of the pipe comes only after the signal.
test_interrupt() {
	can_record || return
	must perf record -q -N -e page-faults:u -c 1 -o - ./layout >pipe.data
	echo old >kept
	refused Interrupted python3 -c 'import signal, subprocess, sys, time
data = open("pipe.data", "rb").read()
perf = subprocess.Popen("perf report -i - --data-type-json=kept".split(), stdin=subprocess.PIPE)
perf.stdin.write(data[:-8])
perf.stdin.flush()
def caught():
    line, = (line for line in open(f"/proc/{perf.pid}/status") if line.startswith("SigCgt"))
    return int(line.split()[1], 16) >> signal.SIGINT - 1 & 1
while perf.poll() is None and not caught():
    time.sleep(0.05)
perf.send_signal(signal.SIGINT)
perf.communicate(data[-8:])
sys.exit(perf.returncode)'
	has '^old$' kept
}

test_refusals report --data-type-json
test_refusals annotate --data-type-html
test_targets
test_nothing_is_lost
test_interrupt
finish
