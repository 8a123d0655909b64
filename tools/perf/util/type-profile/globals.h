/* SPDX-License-Identifier: GPL-2.0 */
/* Tells which sites access one global variable, in whichever DSO they are. */
#ifndef __PERF_TYPE_PROFILE_GLOBALS_H
#define __PERF_TYPE_PROFILE_GLOBALS_H

struct type_profile;

/* Sets type_site::global of every typed site.  Return: 0 or -ENOMEM. */
int type_profile__link_globals(struct type_profile *profile);

#endif /* __PERF_TYPE_PROFILE_GLOBALS_H */
