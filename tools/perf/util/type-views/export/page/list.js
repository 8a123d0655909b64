// SPDX-License-Identifier: GPL-2.0
// Draws the list of types, and searches it.

const searchWords = () => find("#search").value.toLowerCase().split(/\s+/).filter(Boolean);
// All files have folders in common, so those count only for a word that names one.
const pathFor = (word, path) => word.includes("/") ? path : withoutFolder(path);

function textOfSite(site, word) {
	const line = site.source?.replace(/.*:/, ":") || "";

	return [site.code.replace(/\+0x\w+$/, ""), site.function, site.callee, site.helper,
		pathFor(word, site.file || "") + line].join("\n").toLowerCase();
}

// 2 if @text has @word as a whole name, 1 if as a part of one, else 0.
function fit(text, word) {
	const pieces = text.toLowerCase().split(word);

	return pieces.length < 2 ? 0 : 1 + pieces.slice(1).some((after, i) =>
		!/\w$/.test(pieces[i]) && !/^\w/.test(after));
}

// A member goes by "type.member" too.  Its code counts for less than its name does.
function matchMember(type, member, words) {
	const name = `${titleOf(type)}.${member.path}`, sites = member.sites.filter(isOfEvent);
	const inCode = words.filter(word => !fit(name, word));
	const found = sites.filter(site => inCode.every(word => textOfSite(site, word).includes(word)));
	const below = node => [...node.sites.filter(isOfEvent), ...(node.children || []).flatMap(below)];

	if (!member.path || (inCode.length && !found.length))
		return null;

	const part = tally(inCode.length ? found : below(member));
	const rank = Math.min(...words.map(word => fit(name, word) ||
		Math.max(...found.map(site => fit(textOfSite(site, word), word))) - 0.5));

	return { rank: part.samples ? rank : rank - 2, period: part.period, member: member.path,
		 search: inCode[0], onStack: part.samples && part.sites.every(site => site.nr_samples_stack) };
}

// Where a type has all the words: in its own name or files, in a member, or nowhere.
function match(type, words, period) {
	const files = word => [...type.dsos, type.source || ""].map(path => pathFor(word, path)).join("\n");
	const rest = words.filter(word => !fit(type.type, word));

	if (!rest.length)
		return { rank: Math.min(2, ...words.map(word => fit(type.type, word))) + 0.25, period };
	return type.members.map(member => matchMember(type, member, rest)).filter(Boolean).sort(byRank)[0] ||
	       (rest.every(word => fit(files(word), word)) && { rank: 0, period });
}

const byRank = (a, b) => b.rank - a.rank || byPeriod(a, b);

// Namesakes differ at least in their identities.
const namesakes = merged([...types.values()].map(type => ({ ...type, count: 1 })), titleOf, ["count"])
	.filter(type => type.count > 1).map(titleOf);
const about = type => [namesakes.includes(titleOf(type)) && `#${type.identity.slice(0, 6)}`,
	counted(type.size, "byte"), ...[type.source || "", ...type.dsos].map(withoutFolder)].filter(Boolean).join(", ");

function listEntry(hit) {
	const { type, share, member } = hit, sharing = sharingOf(type);
	const tags = [...new Set(findingsOf(type).map(finding => finding.kind)),
		sharing.length && (sharing.some(finding => finding.certain) ? "sharing" : "sharing?")];
	const link = element("a", { title: `${type.type}\n${about(type)}`, tabindex: -1,
		href: address(hit), click: focusContent },
		element("span", { class: "name" }, titleOf(type)),
		element("span", { class: "share" }, percent(share)),
		element("span", { class: "about" }, view.event.main && tags.filter(Boolean).map(tag),
			member ? `${member}; ${about(type)}` : about(type)));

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

function drawList() {
	const words = searchWords();
	const hits = [...types.values()].flatMap(type => {
		const total = totalOf(type), found = total.samples && match(type, words, total.period);

		return found ? [{ ...found, type, share: shareOfProfile(total) }] : [];
	}).sort(byRank);

	find("#count").textContent = `${counted(hits.length, "type")}, ` +
		(words.length ? "the best match first" : "by share of the profile");
	find("#types").replaceChildren(...hits.map(listEntry));
	find("#types").scrollTop = 0;
	markCurrentType();
}
