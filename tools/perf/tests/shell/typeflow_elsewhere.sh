#!/bin/bash
# typeflow: files in the cache, an archive, a container or debuginfod
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_files.sh
. "$(dirname "$0")/lib/typeflow_files.sh"

started=()
# shellcheck disable=SC2317 # it runs at exit
cleanup() {
	((${#started[@]} == 0)) || kill "${started[@]}" 2>/dev/null
}

finds_the_fault() {
	ok perf report --stdio -s typeoff -d t
	has 'struct account \+0x8 \(balance\)'
}

echo "== the build-id cache, while another build has taken the file's place"
program gcc
can_record || finish
must perf record -q -o perf.data -e page-faults:u -c 1 ./t
must perf buildid-cache -a t
must mv t recorded
must gcc -O0 -g "$FIXTURES/image/program.c" -o t
finds_the_fault

echo "== an archive, on a machine that has nothing else"
if have bzip2; then
	# Only an installed perf has this as a command.
	perf archive 2>/dev/null ||
		PERF_BUILDID_DIR=~/.debug must bash "$LIB/../../../perf-archive.sh"
	must rm -r t ~/.debug
	must mkdir ~/.debug
	must tar -xf perf.data.tar.bz2 -C ~/.debug
	finds_the_fault
fi
must rm -r ~/.debug

echo "== debuginfod, which has both the code and the DWARF"
if perf check -q feature debuginfod || skip_part "perf was built without debuginfod"; then
	must mv recorded t
	split_debug_info
	served=served/buildid/$(build_id t)
	move t "$served/executable"
	move t.debug "$served/debuginfo"
	exec {server}< <(exec python3 -u -m http.server -b 127.0.0.1 -d served 0 2>"$WORK/requests")
	started+=($!)
	read -r -u "$server" _ _ _ _ _ port _
	no_proxy=127.0.0.1 DEBUGINFOD_CACHE_PATH=$PWD/cache DEBUGINFOD_URLS=http://127.0.0.1:$port \
		finds_the_fault

	# Nobody has the debug info of what a JIT compiler has made.
	program gcc -g0
	move t jitted-1-1.so
	samples ./jitted-1-1.so by_pointer/0
	no_proxy=127.0.0.1 DEBUGINFOD_CACHE_PATH=$PWD/cache DEBUGINFOD_URLS=http://127.0.0.1:$port \
		ok perf report --stdio -s type
	has buildid "$WORK/requests"
	lacks "$(build_id jitted-1-1.so)" "$WORK/requests"
fi

echo "== a process whose file only its own mount namespace has"
if unshare -m mount -t tmpfs none "$WORK" 2>/dev/null || skip_part "this user may not mount"; then
	program gcc
	must mkdir inside
	exec {container}< <(exec unshare -m sh -c \
		'mount -t tmpfs none inside && cp t inside/ && echo ready && exec sleep 600')
	started+=($!)
	read -r -u "$container"
	must python3 - "$LIB" $! <<-'EOF'
		import sys
		from pathlib import Path
		sys.dont_write_bytecode = True
		sys.path.insert(0, sys.argv[1])
		import typeflow_data as data
		data.PID = int(sys.argv[2])
		binary = data.Binary(Path("t"))
		address = binary.accesses("by_pointer")[0]
		segments = list(binary.segments())
		binary.segments, binary.path = lambda: segments, Path("inside/t").resolve()
		data.write(Path("perf.data"), [data.Sample(binary, address, pid=data.PID, tid=data.PID)])
	EOF
	must rm t
	finds_the_fault
fi

finish
