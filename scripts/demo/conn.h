/* SPDX-License-Identifier: GPL-2.0 */
struct conn {
	struct conn *next;
	char name[64];
	long key;
	char peer[64];
	int state;
	char scratch[96];
	int packets;
	long bytes;
};
