#!/bin/bash
# typeflow: perf data-type report on a terminal
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_terminal.sh
. "$(dirname "$0")/lib/typeflow_terminal.sh"

must gcc -O2 -g -pthread "$FIXTURES/views/sharing.c" -o together
must python3 "$LIB/typeflow_timing.py" together together 1 1000 250

start perf data-type report
shows '100.0% +struct counters'
press F
shows 'Findings, best first'
press q Down Down Down Down Enter
shows "Layout of 'struct counters'"
press S
shows 'Sharing in struct counters: found'
press q q
shows 'Sharing: found'

start perf data-type report counters
shows "Layout of 'struct counters'"
press A
shows "Advice for 'struct counters'"
finish
