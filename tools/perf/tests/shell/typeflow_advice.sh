#!/bin/bash
# typeflow: advice on the order of members
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
cp "$FIXTURES"/views/{awkward.[ch],counters.h,sharing.c} .

advise() {
	ok perf annotate --stdio --type-advice "$@"
}

# Only the first access of each function is sampled; the engine must supply the second.
test_awkward() {
	ok python3 "$LIB/typeflow_advice.py" awkward "$1"
}

test_random() {
	ok python3 "$LIB/typeflow_advice.py" random gcc
}

test_wording() {
	must gcc -O2 -g awkward.c -o awkward
	samples awkward use_flexible/0,count=40
	advise --data-type=flexible
	has '^ +cache lines touched per use: 2.0 before, 1.0 after$'
	has '^ +size: 112 bytes before, 112 bytes after$'
	has 'cannot know of an ABI, or of casts'
	count 1 '^struct flexible \{$'
	count 1 '^\};$'
	samples awkward use_flexible/all,count=20
	ok perf report --type-advice
	has '^struct flexible \{$'
}

# advise_on_members MEMBERS
advise_on_members() {
	echo "struct s { $1 }; long use(struct s *s) { return s->a + s->b; } int main(void) {}" >s.c
	must gcc -O2 -g s.c -o s
	samples s use/all,count=20
	advise
	has '^struct s \{$'
}

# A declaration that would lose something is not printed.
test_withheld_declaration() {
	for extra in 'enum { ON } on;' 'struct in { int x; } in;' 'struct { int x; } one, two;' \
		'int get() { return 1; }' 'int n = 7;' 'enum class Mode { None } mode;'; do
		echo "struct s { long a; char gap[99]; long b; $extra } one; int main() {}
			extern \"C\" long use(s *s) { return s->a + s->b +
				(new struct s)->b; }" >s.cc
		must g++ -O2 -g s.cc -o s
		samples s use/0,count=20
		advise --data-type=s
		has 'No declaration is printed'
		lacks '^struct s'
	done
}

test_maybe_packed() {
	advise_on_members 'long a; char gap[64]; long b;'
	has 'If the original is packed'
	advise_on_members 'long a; char gap[65]; long b;'
	lacks 'packed'
}

# A member that only a callee touches is hot too, even the first; the whole struct is no member.
test_handed_on() {
	cat >locks.c <<-EOF
	struct lock { int word; };
	struct first { struct lock lock; char gap[104]; long count; };
	struct last { long count; char gap[100]; struct lock lock; };
	struct whole { long cold; char gap[100]; long count; };
	__attribute__((noipa)) void take(struct lock *lock) { lock->word = 1; }
	__attribute__((noipa)) void note(void *any, struct whole *whole) {}
	void use_first(struct first *p) { take(&p->lock); p->count++; }
	void use_last(struct last *p) { p->count++; take(&p->lock); }
	void use_whole(struct whole *p) { note(p, p); p->count++; }
	int main(void) {}
	EOF
	must gcc -O2 -g locks.c -o locks
	samples locks use_{first,last,whole}/0,count=20
	advise --data-type=first,last,whole
	count 2 '2.0 before, 1.0 after'
	count 2 'struct lock lock; /\* hot'
	count 1 'nothing to gain'
}

# separated SAMPLE...: with the advice applied, these samples show no false sharing
separated() {
	cp "$FIXTURES/views/counters.h" .
	must gcc -O2 -g -pthread sharing.c -o sharing
	samples sharing "$@"
	advise
	has 'To pad'
	has 'size: 24 bytes before, (128|192) bytes after'
	sed -n '/^struct counters {/,/^};/p' out >counters.h
	must gcc -O2 -g -pthread sharing.c -o sharing
	samples sharing "$@"
	advise --type-sharing
	lacks 'false sharing'
	lacks 'To pad'
}

# together SAMPLE...
together() {
	cp "$FIXTURES/views/counters.h" .
	must gcc -O2 -g -pthread sharing.c -o sharing
	samples sharing "$@"
	advise
	has '^No finding in the'
	lacks '^struct counters \{'
}

test_threads() {
	separated shared_rx/0,tid=1,count=9 shared_tx/0,tid=2,count=9
	together add_rx/0,tid=1,count=20 add_tx/0,tid=1,count=20
	together add_rx/0,tid=1,count=20,addr=0x1008 add_tx/0,tid=2,count=20,addr=0x2010
	together add_rx/0,tid=1,count=20 add_tx/0,tid=2,count=20
}

test_classes() {
	cat >shape.h <<-EOF
	struct Shape : Base {
		Length first;
		char gap[100];
		int last;
	};
	EOF
	cat >shape.cc <<-EOF
	struct Base { virtual ~Base() {} long refs; };
	namespace { typedef long Length; }
	#include "shape.h"
	extern "C" long use(Shape *shape) { return shape->first + shape->last + shape->refs; }
	int main() { return (char *)&(new Shape)->last == 0; }
	EOF
	must g++ -O2 -g shape.cc -o shape
	samples shape use/all,count=20
	advise
	has '2.0 before, 1.0 after'
	has 'Constructors follow the order'
	has 'size: 128 bytes before, 128 bytes after'
	has 'No declaration is printed: it has more than plain data'

	# A base that needs no constructor can hide no default value.
	sed -i 's/virtual ~Base() {}/long id;/; s/{ return (char/{ return sizeof(Shape) != 128 || (char/' \
		shape.cc
	must g++ -O2 -g shape.cc -o shape
	samples shape use/all,count=20
	advise
	has '^struct Shape : Base \{'
	sed -n '/^struct Shape : Base {/,/^};/p' out >shape.h
	must g++ -O2 -g shape.cc -o shape
	ok ./shape

	echo 'struct Shape : private Base { Length first; char gap[100]; int last; };' >shape.h
	sed -i 's/shape->refs/((Base *)shape)->refs/' shape.cc
	must g++ -O2 -g shape.cc -o shape
	samples shape use/all,count=20
	advise
	has 'No declaration is printed'
}

test_awkward gcc
have clang && test_awkward clang
test_wording
test_withheld_declaration
test_maybe_packed
test_handed_on
test_random
test_threads
test_classes
finish
