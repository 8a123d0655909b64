// SPDX-License-Identifier: GPL-2.0
/* Uses each struct of awkward.h, and prints its size and its alignment. */
#include <stdio.h>

#include "awkward.h"

#define USE(name, type)								\
	long use_##name(typeof(type) *object)					\
	{									\
		return (long)object->first + object->last;			\
	}									\
	__attribute__((constructor)) void describe_##name(void)			\
	{									\
		printf("%s %zu %zu\n", #name, sizeof(type), _Alignof(type));	\
	}

USE(bit_fields, struct bit_fields)
USE(unions, struct unions)
USE(functions, struct functions)
USE(aligned, struct aligned)
USE(packed, struct packed)
USE(flexible, struct flexible)
USE(old_flexible, struct old_flexible)
USE(named_t, named_t)

int main(void)
{
	return 0;
}
