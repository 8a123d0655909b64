#!/bin/bash
# typeflow: the member in perf c2c
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
build_conn conn

samples conn set_rx/0,addr=listener+8,src=store-l1,cpu=0,weight=9,count=9 \
	set_tx/0,addr=listener+16,src=store-l1,cpu=1,tid=7,count=9 \
	get_id/0,addr=listener,src=load-hitm,cpu=1,tid=7,weight=200,count=9
ok perf c2c report --stdio
has '^# Data types cover 100.0%'
has 'Source:Line +Data Type Offset +Node'
has 'get_id .* struct conn \+0 \(id\) +0'
has 'set_rx .* struct conn \+0x8 \(stats.rx\) +0'
has 'set_tx .* struct conn \+0x10 \(stats.tx\) +0'
ok perf c2c report --stdio -c tid,typeoff
has ' 7:test .* struct conn \+0x10 \(stats.tx\)'
ok perf c2c report --stdio --no-type
has 'set_tx'
lacks 'struct conn|Data [Tt]ype'
finish
