// SPDX-License-Identifier: GPL-2.0
// Draws the first view: what was recorded, what to change, and how to read the rest.

const OWNERS_SHOWN = 10;

// html.c gives the index of the workload in the recorded command.
const workload = profile.workload ? profile.machine.cmdline.slice(profile.workload) : [];

function recordingFacts() {
	const { hostname, os_release, arch, cpudesc, captured_on, cmdline } = profile.machine;
	const { name, nr_samples, nr_typed } = view.event || {};

	return terms([
		["Workload", workload.join(" ")],
		["Command", cmdline.join(" ")],
		["Event", name && `${name}: ${counted(nr_samples, "sample")}, ` +
			`${percent(ratio(nr_typed, nr_samples))} with a data type`],
		["Date", captured_on?.replace("T", " ").replace("Z", " UTC")],
		["Duration", profile.duration && `${(profile.duration / 1e9).toFixed(2)} s`],
		["Kernel", [os_release, arch].filter(Boolean).join(", ")],
		["Machine", [hostname, cpudesc].filter(Boolean).join(", ")],
	]);
}

function findingList() {
	const link = ({ identity, type: name }) => {
		const type = profile.types.find(other => other.identity === identity);

		return element("a", { href: address({ type }) }, element("code", null, name));
	};
	const finding = item => element("li", null, element("b", null, percent(item.percent / 100)),
		element("span", { class: "tag" }, item.kind), link(item), " ", prose(item.summary));
	const container = item => element("li", null, element("b", null, percent(item.percent / 100)),
		prose(`is in the nodes of the container ${item.owner}. Layout will not help: try ` +
		      (item.is_list ? "shorter lists (more buckets, in a hash table), " : "") +
		      "a flatter container, or fewer look-ups."));

	return [faint(profile.findings.length ?
			"Best first, with the share of the whole profile that each can save at most." :
			"No change of layout is known to help."),
		element("ol", null, profile.findings.map(finding)),
		element("ul", null, profile.containers.map(container))];
}

// The members and the variables that lead to the most samples, of whatever type.
function topOwners() {
	const owners = new Map();

	for (const { via, period, nr_samples } of profile.types.flatMap(slicesOf)
		.flatMap(slice => slice.reached_through).filter(owner => !owner.via.startsWith("("))) {
		const total = owners.get(via) || { via, period: 0, nr_samples: 0 };

		total.period += period;
		total.nr_samples += nr_samples;
		owners.set(via, total);
	}
	return [...owners.values()].sort(byPeriod).slice(0, OWNERS_SHOWN);
}

function guide() {
	return [element("p", null, "Each sample is put down to the struct member that its " +
			"instruction reads or writes. Pick a type to see its cache lines: the darker " +
			"a member, the more samples it has. Pick a member to see its code."),
		legend(),
		terms([...TALLY_COLUMNS, BEHIND_COLUMN].map(({ title, help }) => [title, help])),
		faint("Keys: / to search, the arrows to move in a list, Enter to open.")];
}

function drawOverview() {
	const owners = view.event ? topOwners() : [];

	find("main").replaceChildren(element("div", null,
		element("h2", null, "Overview"), recordingFacts(),
		profile.types.length ? section("findings", "What to change", findingList()) :
				       element("p", null, "No sample has a data type."),
		owners.length && section("owners", "The costliest data structures", ownerTable(owners)),
		section("guide", "How to read this page", guide())));
}
