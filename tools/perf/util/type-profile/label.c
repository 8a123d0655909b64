// SPDX-License-Identifier: GPL-2.0
/*
 * How a site is spelled, and which sites share a row.  report, diff, script and
 * c2c all come here, so that they agree.
 */
#include "label.h"
#include "profile.h"

#define ELLIPSIS	"..."
/* A type's name is not cut below this to make room for the member. */
#define SHORTEST_NAME	24

#define CMP(left, right) (((left) > (right)) - ((left) < (right)))

static bool continues_utf8(char byte)
{
	return (byte & 0xc0) == 0x80;
}

size_t scnprintf_shortened(char *buf, size_t size, const char *text)
{
	size_t length = strlen(text), room, head, tail;

	if (length < size || size <= sizeof(ELLIPSIS))
		return size ? scnprintf(buf, size, "%s", text) : 0;

	room = size - sizeof(ELLIPSIS);
	head = (room + 1) / 2;
	tail = length - room / 2;
	while (head && continues_utf8(text[head]))
		head--;
	while (continues_utf8(text[tail]))
		tail++;
	return scnprintf(buf, size, "%.*s" ELLIPSIS "%s", (int)head, text, text + tail);
}

static const char *type_site__member(const struct type_site *site)
{
	const struct tf_path *path = site->answer.path;

	return path && *path->text ? path->text : "no field";
}

static const char *type_site__variable(const struct type_site *site)
{
	return site->answer.variable ?: "(no variable)";
}

static u64 type_site__cacheline(const struct type_site *site)
{
	return site->answer.offset / site->type->profile->cacheline_size;
}

size_t scnprintf_joined(char *buf, size_t size, const char *name, const char *middle,
			const char *member, const char *end)
{
	size_t fixed = strlen(middle) + strlen(end) + 1;
	size_t room = size > fixed ? size - fixed : 0;
	size_t for_name = min_t(size_t, room / 2, SHORTEST_NAME);
	size_t for_member = min(strlen(member), room - for_name);
	size_t length = scnprintf_shortened(buf, room - for_member + 1, name);

	room -= length;
	length += scnprintf(buf + length, size - length, "%s", middle);
	length += scnprintf_shortened(buf + length, room + 1, member);
	return length + scnprintf(buf + length, size - length, "%s", end);
}

size_t type_site__scnprintf(const struct type_site *site, enum type_label label,
			    char *buf, size_t size)
{
	const char *name = site->type && strlen(site->name) >= size ? site->type->title :
								      site->name;
	char middle[48];

	if (!size || !site->type || label == TYPE_LABEL_TYPE)
		return scnprintf_shortened(buf, size, name);
	if (label == TYPE_LABEL_VARIABLE)
		return scnprintf_shortened(buf, size, type_site__variable(site));

	if (label == TYPE_LABEL_CACHELINE) {
		scnprintf(middle, sizeof(middle), ": cache-line %" PRIu64,
			  type_site__cacheline(site));
		return scnprintf_joined(buf, size, name, middle, "", "");
	}

	scnprintf(middle, sizeof(middle), " +%#" PRIx64 " (", site->answer.offset);
	return scnprintf_joined(buf, size, name, middle, type_site__member(site),
				site->answer.doubts ? "?)" : ")");
}

static int cmp_text(const char *left, const char *right)
{
	return left == right ? 0 : strcmp(left, right);
}

/* Two units may each have a static variable of one name. */
static u64 global_address(const struct type_site *site)
{
	return site->answer.storage == TF_STORAGE_GLOBAL ? site->answer.global_address : 0;
}

int type_site__cmp(const struct type_site *left, const struct type_site *right,
		   enum type_label label, bool by_name)
{
	int order;

	if (!left->type || !right->type)
		return CMP(!right->type, !left->type) ?: cmp_text(left->name, right->name);
	if (label == TYPE_LABEL_VARIABLE)
		return cmp_text(type_site__variable(left), type_site__variable(right)) ?:
		by_name ? 0 : CMP(global_address(left), global_address(right));

	order = cmp_text(left->name, right->name) ?:
			by_name			  ? 0 :
						    CMP(left->type->identity, right->type->identity);
	if (order || label == TYPE_LABEL_TYPE)
		return order;
	if (label == TYPE_LABEL_CACHELINE)
		return CMP(type_site__cacheline(left), type_site__cacheline(right));
	return (by_name ? 0 : CMP(left->answer.offset, right->answer.offset)) ?:
	       cmp_text(type_site__member(left), type_site__member(right));
}
