/* SPDX-License-Identifier: GPL-2.0 */
/* Tells which sites access one global variable, in whichever DSO they are. */
#ifndef __PERF_TYPE_PROFILE_GLOBALS_H
#define __PERF_TYPE_PROFILE_GLOBALS_H

/* Sets type_site::global of every typed site.  Return: 0 or -ENOMEM. */
int type_profile__link_globals(void);

#endif /* __PERF_TYPE_PROFILE_GLOBALS_H */
