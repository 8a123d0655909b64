// SPDX-License-Identifier: GPL-2.0
/* clang's vectors of three lanes, and the block of data that gcc passes to an OpenMP region. */
#ifdef __clang__
typedef float float3 __attribute__((ext_vector_type(3)));

struct mesh {
	float3 corners[4];
	long after;
};

void set_last(struct mesh *mesh)
{
	mesh->corners[3] = 0;
}
#else
void scale(long *values, long count, long factor)
{
#pragma omp parallel for
	for (long i = 0; i < count; i++)
		values[i] *= factor;
}
#endif
