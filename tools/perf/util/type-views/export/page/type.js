// SPDX-License-Identifier: GPL-2.0
// Draws one type: its members, their code, its owners, its sharing and the advice.

// @shown tells from the sum of the samples whether the column has anything to say.
const TALLY_COLUMNS = [
	{ title: "Of type", help: "the share of this type's samples",
	  value: tally => percent(shareOfType(tally)) },
	{ title: "Loads", help: "samples that read", value: tally => tally.loads },
	{ title: "Stores", help: "samples that write; a timer sees few of them",
	  value: tally => tally.stores },
	{ title: "Latency", help: "the mean, in cycles", shown: whole => whole.weight,
	  value: tally => tally.weighted ? Math.round(tally.weight / tally.weighted) : "" },
	{ title: "L1 miss", help: "the share of samples that the first cache did not serve",
	  shown: whole => whole.sourced,
	  value: tally => tally.sourced ? percent(tally.misses / tally.sourced) : "" },
	{ title: "HITM", help: "samples that took the line from another CPU's cache",
	  shown: whole => whole.hitm, value: tally => tally.hitm || 0 },
];
const BEHIND_COLUMN = {
	title: "Behind", help: "the share of the profile in what a pointer or a container leads to",
	value: row => row.behind ? percent(ratio(row.behind, view.event.period)) : "",
};

const tallyColumns = () => TALLY_COLUMNS.filter(({ shown }) => !shown || shown(view.slice));

function pickMember(row, reveal = true) {
	history.replaceState(null, "", address({ type: view.type, onStack: view.slice.on_stack,
						 member: row.path }));
	showMember(row);
	if (reveal)
		find("#sites").scrollIntoView({ block: "nearest" });
}

function showMember(row) {
	const sites = row.sites || [];
	const columns = [
		{ title: "Code", kind: "text",
		  value: site => site.callee ? `${site.code} \u2192 ${site.callee}` : site.code },
		{ title: "Source", kind: "text whole", value: site => site.source },
		...tallyColumns(),
	];

	view.row = row;
	for (const node of document.querySelectorAll(".pick"))
		node.setAttribute("aria-selected", node.row === row);
	for (const node of document.querySelectorAll("tr.pick"))
		node.tabIndex = node.row === row || (!sites.length && node.rowIndex === 1) ? 0 : -1;

	find("#sites").replaceChildren(element("h3", null, `Code that accesses ${row.path}`),
		sites.length ? table(columns, sites) : faint("It has no samples of its own."),
		sites.some(site => site.callee) ?
			faint("\u2192 leads from a call to the function in which its samples fell.") : "");
}

function memberTable() {
	const rows = view.slice.rows.filter(row => samples(row) || (row.behind && row.path))
		.sort((a, b) => (b.period || 0) - (a.period || 0));
	const pick = row => Object.assign(element("tr", {
		class: "pick", tabindex: -1, click: () => pickMember(row),
		keydown: key => key.key === "Enter" && pickMember(row),
	}), { row });
	const ofRow = column => ({ ...column, value: row => samples(row) ? column.value(row) : "" });

	return table([{ title: "Member", kind: "text", value: row => row.path },
		{ title: "Offset", value: row => place(row.bit) }, ...tallyColumns().map(ofRow),
		...rows.some(row => row.behind) ? [BEHIND_COLUMN] : []], rows, pick);
}

function ownerTable(owners) {
	return table([{ title: "Reached through", kind: "text", value: owner => owner.via },
		{ title: "Of profile", value: owner => percent(ratio(owner.period, view.event.raw_period)) },
		{ title: "Samples", value: owner => owner.nr_samples }], owners);
}

function sharingSection(type) {
	const item = text => element("li", null,
		element("b", null, text.slice(0, text.indexOf(":"))), text.slice(text.indexOf(":")));
	const more = type.nr_sharing - type.sharing.length;
	const note = type.sharing.length ? more && `And ${more} lesser.` :
		     more ? `Nothing but ${counted(more, "faint finding")}.` :
			    "No thread was seen to write a line while another used it.";

	return section("sharing", "Sharing",
		element("ul", { class: "scroll" }, type.sharing.map(item)), note && faint(note));
}

// The text is selected too, for a browser that keeps pages from the clipboard.
function declaration(lines) {
	const text = element("pre", null, lines.join("\n") + "\n");
	const copy = () => {
		getSelection().selectAllChildren(text);
		navigator.clipboard?.writeText(text.textContent)
			.then(() => button.replaceChildren("Copied"), () => {});
	};
	const button = element("button", { class: "plain copy", click: copy }, "Copy");

	return [button, text];
}

function findingSteps(finding) {
	const step = ({ text, source, percent: gain }) => element("li", null, prose(text), " ",
		element("span", { class: "faint" },
			`(${[source, percent(gain / 100)].filter(Boolean).join(", ")})`));

	return element("div", null, element("h4", null,
		`To ${finding.kind}, which can save at most ${percent(finding.percent / 100)} of the profile`),
		element("ol", null, finding.steps.map(step)),
		finding.doubt && faint(`This is doubtful: ${finding.doubt}.`));
}

function adviceSection(type) {
	const part = advice => element("div", null,
		advice.within && element("h4", null, `For ${advice.type}, which lies in it`),
		advice.findings.map(findingSteps),
		element("p", { class: "notes faint" }, prose(advice.notes.join("\n"))),
		advice.declaration.length && declaration(advice.declaration));
	const parts = adviceFor(type).map(part);

	return section("advice", "Advice", parts.length ? parts : faint("It has too few samples."));
}

function sliceLinks(type) {
	const link = slice => element("a", { class: "plain", "aria-current": slice === view.slice,
		href: address({ type, onStack: slice.on_stack }) },
		`${slice.on_stack ? "On the stack" : "Not on the stack"}: ` +
		counted(samples(slice), "sample"));

	return slicesOf(type).some(slice => slice.on_stack) ? slicesOf(type).map(link) : [];
}

function drawType(type, member) {
	const rows = view.slice.rows, advised = adviceFor(type).some(advice => advice.findings.length);
	const facts = [`${percent(shareOfProfile(type))} of the profile`,
		counted(sum(slicesOf(type), samples), "sample"), counted(type.size, "byte"),
		counted(Math.ceil((type.start + type.size) * 8 / lineBits), "cache line"), type.dso];
	const members = rove(section("members", "Members with samples", memberTable()), "tr.pick",
		node => pickMember(node.row, false));
	const jump = element("button", { class: "plain", click: () => find("#advice").scrollIntoView() },
		"Go to the advice");

	find("main").replaceChildren(element("div", null, element("h2", null, type.name),
		element("p", { id: "facts", class: "faint" }, facts.join(" \u00b7 ")),
		type.source && faint(`Defined at ${type.source}`),
		type.instances && element("p", { id: "instances" }, `Instances ${type.instances}.`),
		sliceLinks(type), advised && jump,
		element("h3", null, "Cache lines"), heatMap(), legend(),
		element("div", { class: "columns" }, members, element("section", { id: "sites" })),
		adviceSection(type), sharingSection(type),
		section("owners", "Owners", ownerTable(view.slice.reached_through))));
	showMember(rows.find(row => member && row.path === member) ||
		   rows.filter(samples).sort(byPeriod)[0]);
}
