/* SPDX-License-Identifier: GPL-2.0 */
struct counters {
	long limit;
	long rx;
#ifdef APART
	char pad[64];
#endif
	long tx;
};
