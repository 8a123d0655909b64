#!/bin/bash
# typeflow: one type in a program and its libraries
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
need clang

cat >queue.h <<-EOF
struct queue { long head; struct { long tail; } end; char name[128]; long last; };
extern struct queue jobs;
EOF
cat >library.c <<-EOF
#include "queue.h"
typedef struct queue queue_t;
struct queue jobs __attribute__((aligned(64)));
void consume(queue_t *queue) { queue->end.tail = 1; }
void consume_job(void) { jobs.end.tail = 1; }
EOF
cat >program.c <<-EOF
#include "queue.h"
struct other { long x; };
void produce(struct queue *queue) { queue->head = 1; queue->last = 1; }
void produce_job(void) { jobs.head = 1; }
void unrelated(struct other *other) { other->x = 1; }
int main(void) {}
EOF
# Neither name says which is the library.
must clang -O2 -g -fPIC -shared library.c -o plugin
must gcc -O2 -g program.c ./plugin -o my.solver

test_views() {
	samples my.solver produce/0,tid=1,count=10 consume/0,binary=plugin,tid=2,count=20 \
		unrelated/0,count=10
	ok perf report --type-layout --type-sharing --type-advice --percent-limit 60
	count 1 "^Layout of 'struct queue' in $PWD/plugin, $PWD/my.solver \(30 samples"
	has '33.33% .* head;$'
	has '66.67% .* tail;$'
	has 'possible false sharing: head .* end.tail '
	lacks 'struct other'
	samples my.solver produce/0,tid=1,count=10,addr=0x1000 \
		consume/0,binary=plugin,tid=2,count=20,addr=0x1008
	ok perf annotate --stdio --type-advice --data-type=queue
	has 'Several binaries may share it: rebuild them all'
	lacks 'To (reorder|shrink|split)'
	samples my.solver produce/0,count=10 consume/0,binary=plugin,count=20
	ok perf annotate --stdio --type-advice --data-type=queue
	has 'No order is suggested: several binaries share it'
	samples my.solver produce/0,tid=1,count=10 consume/0,binary=plugin,tid=2,count=20 \
		unrelated/0,count=10

	ok perf annotate --stdio --data-type=queue_t --percent-limit 60
	has "^Annotate type: 'struct queue' in $PWD/plugin \(20 samples"
	has "^Annotate type: 'struct queue' in $PWD/my.solver \(10 samples"

	ok perf report --percent-limit 60 --data-type-json=profile.json
	ok python3 -c 'import json
for dso in json.load(open("profile.json"))["dsos"]:
    for kind in dso["types"]:
        (histogram,) = kind["histograms"]
        print(dso["dso"], histogram["total_samples"], *(s["member"] for s in histogram["samples"]))'
	count 2 .
	has '/plugin 20 end.tail$'
	has '/my.solver 10 head$'
}

# The program holds the copy of the library's variable that both use.
test_global() {
	samples my.solver produce_job/0,tid=1 consume_job/1,binary=plugin,tid=2
	ok perf report --type-sharing
	has '^ +possible false sharing: jobs.head .* jobs.end.tail '

	samples my.solver produce_job/0,addr=0x7000000 consume_job/1,binary=plugin,addr=0x7000000,count=2
	rows typeoff <<-END
		1|(unknown)
		2|struct queue +0x8 (end.tail)
	END
}

test_views
test_global
finish
