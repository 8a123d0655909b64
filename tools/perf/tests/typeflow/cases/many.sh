#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# Prints 640 functions, each with types of its own and one that all share, as C and C++.

echo 'struct shared { long first, second; };'
echo 'typedef struct shared shared_t;'
echo 'shared_t never_sampled;'
for n in $(seq 640); do
	cat <<END
typedef struct own$n {
#ifdef __cplusplus
	virtual void call() {}
#endif
	union { struct { int low, high; } halves[2]; char name[16]; };
} own${n}_t;
typedef struct { short count; } unnamed$n;

void touch$n(own${n}_t *own, unnamed$n *unnamed, own${n}_t **slot, struct shared *shared, long i)
{
	own->halves[i].high = unnamed->count;
	shared->second = i;
	*slot = own;
#ifdef __cplusplus
	own->call();
#endif
}
END
done
