// SPDX-License-Identifier: GPL-2.0
/* The views of the type profile, in the order in which they are shown. */
#include "common/view.h"

extern const struct type_view listing_view;
extern const struct type_view layout_view;
extern const struct type_view sharing_view;
extern const struct type_view advice_view;
extern const struct type_view export_view;

const struct type_view *const type_views[] = {
	&listing_view,
	&layout_view,
	&sharing_view,
	&advice_view,
	&export_view,
	NULL,
};
