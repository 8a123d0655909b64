// SPDX-License-Identifier: GPL-2.0
// Draws one type: its members, their code, its owners, its sharing and the advice.

// @shown tells from the sum of the samples whether the column has anything to say.
const TALLY_COLUMNS = [
	{ title: "Of type", help: "the share of this type's samples",
	  value: part => percent(shareOfType(part)) },
	{ title: "Loads", help: "samples that read", value: part => part.loads },
	{ title: "Stores", help: "samples that write; a timer sees few of them",
	  value: part => part.stores },
	{ title: "Latency", help: "the mean, in cycles", shown: whole => whole.weight,
	  value: part => part.weighted ? Math.round(part.weight / part.weighted) : "" },
	{ title: "L1 miss", help: "the share of samples that the first cache did not serve",
	  shown: whole => whole.sourced,
	  value: part => part.sourced ? percent(part.misses / part.sourced) : "" },
	{ title: "HITM", help: "samples that took the line from another CPU's cache",
	  shown: whole => whole.hitm, value: part => part.hitm },
];
const BEHIND_COLUMN = {
	title: "Behind", help: "the share of the profile in what a pointer or a container leads to",
	value: member => member.owner && percent(shareOfProfile(member.owner)),
};
const SOURCE_COLUMN = {
	title: "Source", kind: "text whole",
	value: ({ source, file = "", helper }) => [element("span", { title: file }, source),
		helper && element("span", { class: "helper" }, `in ${helper}`)],
};

const tallyColumns = partOf => TALLY_COLUMNS.filter(({ shown }) => !shown || shown(view.type.root.whole))
	.map(column => ({ ...column, value: item => partOf(item).samples ? column.value(partOf(item)) : "" }));

function doubtMark(part) {
	const doubts = new Set(part.sites.flatMap(site => Object.keys(site.doubts || {})));

	return 2 * part.unsure > part.samples &&
		element("abbr", { title: `Not sure: ${[...doubts].join(", ")}` }, "?");
}

const memberAddress = member => address({ type: view.type, onStack: view.onStack, member: member.path });

function pickMember(member, reveal = true) {
	history.replaceState(null, "", memberAddress(member));
	find("#notice")?.remove();
	showMember(member);
	if (reveal)
		find("#sites").scrollIntoView({ block: "nearest" });
}

function wholesOf({ parent }) {
	return !parent?.parent ? [] : [...wholesOf(parent), ...parent.path ? [parent] : []];
}

// The code that @search finds is marked.
function showMember(member, search) {
	const sites = member.whole.sites.map(site => ({ ...site, ...tally([site]) })).sort(byPeriod);
	const isMarked = site => search && textOfSite(site, search).includes(search);
	const columns = [
		{ title: "Code", kind: "text",
		  value: site => [site.code, site.callee && ` \u2192 ${site.callee}`, doubtMark(site)] },
		SOURCE_COLUMN, ...tallyColumns(site => site),
	];
	const wholes = wholesOf(member).map(whole =>
		[" ", element("a", { href: memberAddress(whole) }, code(whole.path))]);
	const rows = [...document.querySelectorAll("tr.pick")];

	view.member = member;
	for (const node of document.querySelectorAll(".pick"))
		node.setAttribute("aria-selected", node.member === member);
	for (const node of rows)
		node.tabIndex = node === (rows.find(row => row.member === member) || rows[0]) ? 0 : -1;

	find("#sites").replaceChildren(element("div", null,
		element("h3", null, `Code that accesses ${member.path}`),
		wholes.length && faint("It is part of", wholes),
		sites.length ? table(columns, sites, site => element("tr", isMarked(site) && { class: "marked" }),
				     Math.max(ROWS_AT_ONCE, sites.findIndex(isMarked) + 1)) :
			       !member.owner && faint("It has no samples."),
		sites.some(site => site.callee) &&
			faint("\u2192 leads from a call to the function in which its samples fell."),
		member.owner && [element("h3", null, "Behind ", ownerLink(member.owner.via)),
				 ownerParts(member.owner)]));
}

function memberTable(members) {
	const pick = member => Object.assign(element("tr", {
		class: "pick", tabindex: -1, click: () => pickMember(member),
		keydown: key => key.key === "Enter" && pickMember(member),
	}), { member });

	return table([{ title: "Member", kind: "text", value: member => [member.path, doubtMark(member.own)] },
		{ title: "Offset", value: member => place(member.bit) }, ...tallyColumns(member => member.own),
		...members.some(member => member.owner) ? [BEHIND_COLUMN] : []], members, pick);
}

function stackLinks(type) {
	const parts = [false, true].map(onStack => ({ onStack,
		...tally(totalOf(type).sites.filter(site => !!site.nr_samples_stack === onStack)) }));
	const link = ({ onStack, samples }) => samples && element("a", { class: "plain",
		"aria-current": onStack === view.onStack, href: address({ type, onStack }) },
		`${onStack ? "On the stack" : "Not on the stack"}: ${counted(samples, "sample")}`);

	return parts[1].samples && parts.map(link);
}

const fullName = item => item.short_type && faint(code(item.type));

// Return: its members that have samples or lead to some, the hottest first.
function prepareType(type) {
	const owners = new Map(profile.owners.filter(owner => owner.identity === type.identity &&
		isOfEvent(owner)).map(owner => [owner.member, owner]));

	countMembers(type.root);
	for (const member of type.members)
		member.owner = member.isNamed && owners.get(member.path);
	return type.members.filter(member => member.own.samples || member.owner)
		.sort((a, b) => byPeriod(a.own, b.own));
}

function drawType(type, members) {
	const total = totalOf(type);
	const facts = [`${percent(shareOfProfile(total))} of the profile`,
		counted(total.samples, "sample"), counted(type.size, "byte"),
		counted(Math.ceil((type.start + type.size) * 8 / lineBits), "cache line"),
		type.dsos.join(", ")];

	return [element("h2", null, titleOf(type)), fullName(type),
		element("p", { id: "facts", class: "faint" }, facts.join(" \u00b7 ")),
		type.source && faint(`Defined at ${type.source}`),
		diagnosisOf(profile.data_structures.find(row => row.identity === type.identity && !row.via) || type),
		stackLinks(type),
		element("h3", null, "Cache lines"), heatMap(),
		faint("Darker members have more samples. Stripes are holes. W: a tenth or more are stores."),
		element("div", { class: "columns" },
			rove(section("members", "Members with samples", memberTable(members)), "tr.pick",
			     node => pickMember(node.member, false)),
			element("section", { id: "sites" })),
		section("advice", "Advice", ofMainEvent(() => adviceParts(type))),
		section("sharing", "Sharing", ofMainEvent(() => sharingList(type))),
		section("owners", "Owners",
			ownerTable(merged(type.reached_through.filter(isOfEvent), owner => owner.via)))];
}
