// SPDX-License-Identifier: GPL-2.0
// Draws one owner: the types that lie behind it, and the lines that wait for them.

const SHARE_COLUMNS = [
	{ title: "Of profile", value: item => percent(shareOfProfile(item)) },
	{ title: "Samples", value: item => item.nr_samples },
];

const ownerTable = owners => table([
	{ title: "Reached through", kind: "text", value: owner => ownerLink(owner.via) },
	...SHARE_COLUMNS], owners.sort(byPeriod));

const diagnosisOf = item => isOfEvent(item) && terms([["Diagnosis", item.diagnosis],
	["Allocated at", item.allocations?.map(line => line.source || line.function).join(", ")]]);

const ownerParts = owner => [
	diagnosisOf(owner),
	table([{ title: "Type behind it", kind: "text", value: type => typeLink(type) },
	       ...SHARE_COLUMNS], owner.types),
	element("h4", null, `The lines that ${owner.verdict === "waits" ? "wait for" : "access"} it`),
	table([{ title: "Function", kind: "text", value: line => line.function }, SOURCE_COLUMN,
	       ...SHARE_COLUMNS], owner.lines),
];

function drawOwner(owner) {
	return [element("h2", null, ownerLink(owner.via).textContent), fullName(owner),
		element("p", { id: "facts", class: "faint" },
			`${percent(shareOfProfile(owner))} of the profile lies behind this `,
			owner.member ? ["member of ", typeLink(owner, owner.member)] : "variable"),
		section("behind", "What lies behind it", ownerParts(owner))];
}
