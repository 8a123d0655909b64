/* SPDX-License-Identifier: GPL-2.0 */
struct conn {
	long id;
	char name[64];
	long key;
	char peer[64];
	int state;
	char scratch[60];
	int packets;
	char route[92];
	long bytes;
	long opened;
};

struct totals {
	long received;
	long sent;
};
