// SPDX-License-Identifier: GPL-2.0
// Draws the first view: what was recorded, what to change, and how to read the rest.

const ROWS_SHOWN = 10;

function recordingFacts() {
	const { hostname, os_release, arch, cpudesc, cmdline } = profile.machine;
	const { measure, total_samples, typed_samples } = view.event || {};

	return terms([
		["Workload", profile.workload.join(" ")],
		["Command", cmdline.length > 1 && cmdline.join(" ")],
		["Event", measure && `${measure}: ${counted(total_samples, "sample")}, ` +
			`${percent(ratio(typed_samples, total_samples))} with a data type`],
		["Duration", profile.duration_ns && `${(profile.duration_ns / 1e9).toFixed(2)} s`],
		["Machine", [hostname, os_release, arch, cpudesc].filter(Boolean).join(", ")],
	]);
}

function size(bytes) {
	const unit = Math.min(Math.floor(Math.log2(bytes) / 10), 4);

	return bytes && `${Number((bytes / 1024 ** unit).toPrecision(2))} ${["B", "KiB", "MiB", "GiB", "TiB"][unit]}`;
}

const structureTable = () => table([
	{ title: "Share", value: row => percent(row.percent / 100) },
	{ title: "Data structure", kind: "text",
	  value: row => [typeLink(row), row.via && [" behind ", ownerLink(row.via)]] },
	{ title: "Pattern", value: row => row.pattern },
	{ title: "Working set", value: row => [row.working_set_at_least && "at least ", size(row.working_set)] },
	{ title: "Waits at", value: row => row.waits_at || row.verdict },
	{ title: "Allocated at", value: row => row.allocations?.[0]?.source },
], profile.data_structures, row => element("tr", { title: row.diagnosis }), ROWS_SHOWN);

function untypedSection() {
	const classes = merged(profile.events.filter(isOfEvent).flatMap(event => event.untyped),
			       part => part.class).sort(byPeriod);

	return classes.length && section("untyped", "Samples without a data type", table([
		{ title: "What they are", kind: "text", value: part => part.class }, ...SHARE_COLUMNS], classes));
}

function drawOverview() {
	const owners = profile.owners.filter(isOfEvent).slice(0, ROWS_SHOWN);

	return [element("h2", null, "Overview"), recordingFacts(),
		types.size ? [
			section("structures", "The costliest data structures", ofMainEvent(structureTable)),
			section("sharing", "Sharing", ofMainEvent(sharingList)),
			section("findings", "What to change", ofMainEvent(findingList)),
		] : element("p", null, "No sample has a data type."),
		owners.length && section("owners", "The costliest owners", ownerTable(owners)),
		untypedSection(),
		faint("Each sample counts for the struct member that its instruction reads or writes. Pick a type to " +
		      "see its cache lines, and a member to see its code. A ? marks what is not sure. / searches.")];
}
