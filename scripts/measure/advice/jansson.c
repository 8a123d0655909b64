// SPDX-License-Identifier: GPL-2.0
/* Reads the records, and looks each up several times. */
#include <jansson.h>

int main(int argc, char **argv)
{
	json_t *all = json_load_file(argv[argc - 1], 0, NULL), *record;
	const char *key;
	long sum = 0;

	for (int round = 0; round < 10; round++) {
		json_object_foreach(all, key, record) {
			sum += json_integer_value(json_object_get(json_object_get(all, key), "id"));
			sum += json_array_size(json_object_get(record, "tags"));
		}
	}
	json_decref(all);
	printf("%ld\n", sum);
	return 0;
}
