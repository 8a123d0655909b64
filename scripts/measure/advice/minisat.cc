// SPDX-License-Identifier: GPL-2.0
/* Searches for a fixed number of conflicts, so that each run does the same work. */
#include <zlib.h>

#include "minisat/core/Dimacs.h"
#include "minisat/core/Solver.h"

int main(int argc, char **argv)
{
	Minisat::vec<Minisat::Lit> assumptions;
	Minisat::Solver solver;

	parse_DIMACS(gzopen(argv[argc - 1], "rb"), solver);
	solver.setConfBudget(3000);
	solver.solveLimited(assumptions);
	printf("%lu decisions, %lu propagations\n", solver.decisions, solver.propagations);
	return 0;
}
