// SPDX-License-Identifier: GPL-2.0
// Draws the first view: what was recorded, what to change, and how to read the rest.

const ROWS_SHOWN = 10;
const UNTYPED_HELP = {
	"(unknown)": "it accesses memory, but the debug info does not lead to a type",
	"(no memory access)": "it only computes or jumps",
	"(stack operation)": "a push, a pop, a call, a return or a spilled register",
	"(stack canary)": "the check of the stack protector",
	"(constant)": "it reads a literal",
	"(GOT)": "it reads the address of a symbol in another file",
	"(jump table)": "it reads the table of a switch",
	"(patched code)": "the kernel has rewritten it",
	"(interrupts off)": "the timer had to wait for it, so the time was spent elsewhere",
	"(idle)": "the CPU had nothing to do",
	"(assembly)": "it was written by hand, so nothing describes it",
	"(no debug info)": "its file has none; install that, or build with -g",
	"(no symbol)": "it lies in no known function",
};

function recordingFacts() {
	const { hostname, os_release, arch, cpudesc, captured_on, cmdline } = profile.machine;
	const { measure, total_samples, typed_samples } = view.event || {};

	return terms([
		["Workload", profile.workload.join(" ")],
		["Command", cmdline.length > 1 && cmdline.join(" ")],
		["Event", measure && `${measure}: ${counted(total_samples, "sample")}, ` +
			`${percent(ratio(typed_samples, total_samples))} with a data type`],
		["Date", captured_on?.replace("T", " ").replace("Z", " UTC")],
		["Duration", profile.duration_ns && `${(profile.duration_ns / 1e9).toFixed(2)} s`],
		["Machine", [hostname, os_release, arch, cpudesc].filter(Boolean).join(", ")],
	]);
}

function size(bytes) {
	const unit = Math.min(Math.floor(Math.log2(bytes) / 10), 4);

	return bytes && `${Number((bytes / 1024 ** unit).toPrecision(2))} ${["B", "KiB", "MiB", "GiB", "TiB"][unit]}`;
}

function memorySection() {
	const calls = profile.sampled_allocations
		.filter(call => isOfEvent(call) && call.bytes && call.kind !== "frees");
	const rows = merged(calls.sort(byPeriod), call => call.type, ["period", "bytes"]).sort(byPeriod);

	return rows.length && section("memory", "Memory by type", table([
		{ title: "Type", kind: "text", value: row => typeLink(row) },
		{ title: "Bytes", value: row => size(row.bytes) }, { title: "Most at", value: row => row.source },
	], rows, undefined, ROWS_SHOWN));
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
		{ title: "Class", kind: "text whole", value: part => part.class },
		{ title: "The sampled instruction", kind: "text", value: part => UNTYPED_HELP[part.class] },
		...SHARE_COLUMNS], classes));
}

function drawOverview() {
	const owners = profile.owners.filter(isOfEvent).slice(0, ROWS_SHOWN);

	return [element("h2", null, "Overview"), recordingFacts(),
		memorySection(),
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
