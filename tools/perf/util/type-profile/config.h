/* SPDX-License-Identifier: GPL-2.0 */
/* The annotate.type_* keys of perf's config file. */
#ifndef __PERF_TYPE_PROFILE_CONFIG_H
#define __PERF_TYPE_PROFILE_CONFIG_H

/* Reads them on the first call.  Return: 0, or -EINVAL, which that call has explained. */
int type_profile__read_config(void);

#endif /* __PERF_TYPE_PROFILE_CONFIG_H */
