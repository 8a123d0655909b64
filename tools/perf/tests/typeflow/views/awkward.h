/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Structs that are hard to declare again.  In each, "first" and "last" are used
 * together and lie far apart.  A definition ends at the next line that starts with "}".
 */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef void (*callback_t)(void *);
typedef long wide_t __attribute__((aligned(32)));
typedef float vector_t __attribute__((vector_size(16)));
struct unknown;

struct bit_fields {
	long first;
	unsigned int a:1, b:3;
	int c:30;
	char gap[100];
	uint8_t d:2;
	bool e:1;
	char more[3];
	unsigned long f:40, last:9;
};

struct unions {
	int first;
	char gap[100];
	union {
		long count;
		struct {
			short low;
			unsigned int high:5;
			char tail;
		};
	};
	struct {
		int x, y;
	} corner;
	union {
		long two;
		int last;
	};
};

struct functions {
	const char *const first;
	int (*compare)(const void *left, const void *right);
	void (*handlers[12])(int number, ...);

	char *(*(*factory)(void))(size_t size);
	callback_t callback;
	struct unknown *restrict unknown;
	struct functions *self;
	int (*row)[7];
	short grid[3][5];

	_Atomic int counter;

	_Complex double point;
	volatile uint16_t last;
};

struct aligned {
	char flag;

	long line __attribute__((aligned(64)));
	char first;
	wide_t wide;
	vector_t vector;

	long double precise;
	int last __attribute__((aligned(16)));
} __attribute__((aligned(128)));

struct packed {
	char first;
	long odd;
	char gap[100];
	unsigned int a:7, b:30;
	int last;
} __attribute__((packed));

struct flexible {
	int first;
	char room[100];
	short last;
	long data[];
};

struct old_flexible {
	int first;
	char space[100];
	short last;
	struct {
		long length;
		char bytes[0];
	} data;
};

typedef struct {
	long first;
	char gap[100];
	long last;
} named_t;
