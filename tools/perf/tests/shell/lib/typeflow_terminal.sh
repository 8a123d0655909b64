#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# For tests of the TUI, which they run in tmux.  It builds on typeflow_check.sh.

# shellcheck source=tools/perf/tests/shell/lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"
need_x86_64
need tmux
perf annotate -h 2>&1 | grep -q -- --tui || skip "perf was built without the TUI"

terminal() {
	tmux -S "$WORK/tmux" -f /dev/null "$@"
}

# shellcheck disable=SC2317 # called at exit
cleanup() {
	terminal kill-server 2>/dev/null
	jobs -p | xargs -r kill
}

# Each command has a session of its own, so that none waits for the last to end.
start() {
	echo "+ $*"
	session=$((${session:-0} + 1))
	must terminal new-session -d -s "$session" -x 260 -y 50 "$* 2>err"
}

# press KEY...
press() {
	terminal send-keys -t "$session:" "$@"
}

# shows REGEX: waits for the screen, however loaded the machine is
shows() {
	for _ in $(seq 600); do
		terminal capture-pane -p -t "$session:" >out || break
		grep -Eq -- "$1" out && return
		sleep 0.05
	done
	fail "the screen never showed: $1"
	finish
}
