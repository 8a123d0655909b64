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

function size(bytes, digits = 2) {
	const unit = Math.min(Math.floor(Math.log2(bytes) / 10), 4);
	const name = ["B", "KiB", "MiB", "GiB", "TiB"][unit];

	return bytes && `${Number((bytes / 1024 ** unit).toPrecision(digits))} ${name}`;
}

// Data that stays in the cache waits too, if other CPUs take it away.
const lineThatWaits = row => row.waits_at ||
	(sharingOf(row).some(finding => finding.certain) ? row.lines[0]?.source :
	 row.verdict === "cannot tell" ? row.verdict : "does not wait");

const structureTable = () => table([
	{ title: "Share", value: row => percent(row.percent / 100) },
	{ title: "Data structure", kind: "text",
	  value: row => [typeLink(row), row.via && [" behind ", ownerLink(row.via)]] },
	{ title: "Pattern", value: row => row.pattern },
	{ title: "Working set", value: row => [row.working_set_at_least && "at least ", size(row.working_set)] },
	{ title: "Waits at", value: lineThatWaits },
	{ title: "Allocated at", value: row => row.allocations?.[0]?.source },
], profile.data_structures, row => element("tr", { title: row.diagnosis }), ROWS_SHOWN);

const memoryTable = rows => [table([
	{ title: "Share", value: row => percent(row.percent / 100) },
	{ title: "Memory", value: row => size(row.bytes, 3) },
	{ title: "Type", kind: "text", value: row => typeLink(row) },
	{ title: "Most of it is", kind: "text",
	  value: row => row.source && `${row.first_touch ? "first touched" : "allocated"} at ${row.source}` },
], rows, undefined, ROWS_SHOWN),
	faint("All else goes by what the sampled instruction accesses, which is often an allocator's own data.")];

function untypedSection() {
	const classes = merged(profile.events.filter(isOfEvent).flatMap(event => event.untyped),
			       part => part.class).sort(byPeriod);

	return classes.length && section("untyped", "Samples without a data type", table([
		{ title: "What they are", kind: "text", value: part => part.class }, ...SHARE_COLUMNS], classes));
}

function drawOverview() {
	const owners = profile.owners.filter(isOfEvent).slice(0, ROWS_SHOWN);
	const memory = profile.memory.filter(isOfEvent);

	return [element("h2", null, "Overview"), recordingFacts(),
		memory.length ? section("memory", "Memory by type", memoryTable(memory)) : types.size ? [
			section("structures", "The costliest data structures", ofMainEvent(structureTable)),
			section("sharing", "Sharing", ofMainEvent(sharingList)),
			section("findings", "What to change", ofMainEvent(findingList)),
		] : element("p", null, "No sample has a data type."),
		owners.length && section("owners", "The costliest owners", ownerTable(owners)),
		untypedSection(),
		faint("Each sample counts for the struct member that its instruction reads or writes. Pick a type to " +
		      "see its cache lines, and a member to see its code. A ? marks what is not sure. / searches.")];
}
