/* SPDX-License-Identifier: GPL-2.0 */
/* For the views that are not yet given their profile: that of the first session. */
extern struct type_profile type_profile;

#define type_profile__visit_sites(visit, context) type_profile__for_each_site(&type_profile, visit, context)
#define type_profile__cacheline_size() ((u32)type_profile.cacheline_size)
#define sampled_types__import(answer, type) type_profile__import(&type_profile, answer, type)
#define map__typeflow(map, ip, address) type_profile__engine(&type_profile, map, ip, address)
