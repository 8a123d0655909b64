// SPDX-License-Identifier: GPL-2.0
// Draws the list of types, and searches it.

const TYPES_AT_ONCE = 150;

const searchWords = () => find("#search").value.toLowerCase().split(/\s+/).filter(Boolean);
const holdsAll = (text, words) => words.every(word => text.toLowerCase().includes(word));

// Without folders, which all files have in common.
const textOfRow = row => [row.path, ...(row.sites || []).flatMap(site =>
	[site.code.replace(/\+0x\w+$/, ""), site.callee, withoutFolders(site.source)])].join("\n");

// Where a type has all the words: {} for its name, a slice and a member, or nowhere.
function match(type, words) {
	const own = `${type.name} ${withoutFolders(type.dso)} ${withoutFolders(type.source)}`;
	const rest = words.filter(word => !holdsAll(own, [word]));

	if (!rest.length)
		return { rank: holdsAll(type.name, words) ? 2 : 0 };
	for (const slice of slicesOf(type)) {
		const rows = slice.rows.filter(row => row.path && holdsAll(row.words ??= textOfRow(row), rest))
			.sort((a, b) => holdsAll(b.path, rest) - holdsAll(a.path, rest) ||
					(b.period || 0) - (a.period || 0));

		if (rows.length)
			return { rank: Number(holdsAll(rows[0].path, rest)), onStack: slice.on_stack,
				 member: rows[0].path };
	}
	return null;
}

// Namesakes differ in their sizes, their files or their places, or else in their identities.
function about(type) {
	const text = other => [counted(other.size, "byte"), withoutFolders(other.source),
		withoutFolders(other.dso)].filter(Boolean).join(", ");
	const hasTwin = profile.types.some(other =>
		other.name === type.name && other !== type && text(other) === text(type));

	return hasTwin ? `#${type.identity.slice(0, 6)}, ${text(type)}` : text(type);
}

function typeLink({ type, found }, largest) {
	const share = shareOfProfile(type);
	const certain = type.sharing.some(text => !text.startsWith("possible"));
	const kinds = adviceFor(type).flatMap(advice => advice.findings.map(finding => finding.kind));
	const tags = [...new Set(kinds), type.sharing.length && (certain ? "sharing" : "sharing?")];
	const link = element("a", { title: `${type.name}\n${about(type)}`, tabindex: -1,
		href: address({ type, ...found }), click: focusContent },
		element("span", { class: "name" }, type.name),
		element("span", { class: "share" }, percent(share)),
		element("span", { class: "about" },
			tags.map(tag => tag && element("span", { class: "tag" }, tag)),
			found.member ? `${found.member}; ${about(type)}` : about(type)),
		element("span", { class: "bar", style: `width: ${100 * ratio(share, largest)}%` }));

	return Object.assign(link, { shown: type });
}

function markCurrentType() {
	const links = [...find("#types").querySelectorAll("a")];
	const current = links.find(link => link.shown === view.type);

	for (const link of links) {
		link.setAttribute("aria-current", link === current);
		link.tabIndex = link === (current || links[0]) ? 0 : -1;
	}
}

function drawList(count = TYPES_AT_ONCE) {
	const words = searchWords();
	const hits = profile.types.filter(type => slicesOf(type).length)
		.map(type => ({ type, found: match(type, words), share: shareOfProfile(type) }))
		.filter(hit => hit.found)
		.sort((a, b) => b.found.rank - a.found.rank || b.share - a.share);
	const largest = hits.reduce((most, hit) => Math.max(most, hit.share), 0);

	find("#count").textContent = `${counted(hits.length, "type")}, by share of the profile`;
	find("#types").replaceChildren(...hits.slice(0, count).map(hit => typeLink(hit, largest)));
	if (hits.length > count)
		find("#types").append(element("button", { class: "plain", click: () => drawList(2 * count) },
			"Show more"));
	if (count === TYPES_AT_ONCE)
		find("#types").scrollTop = 0;
	markCurrentType();
}
