// SPDX-License-Identifier: GPL-2.0
#include <libdeflate.h>

int main(void)
{
	libdeflate_free_decompressor(libdeflate_alloc_decompressor());
	return 0;
}
