// SPDX-License-Identifier: GPL-2.0
// Draws the advice and the sharing, for the whole profile or for a part of it.

// Their shares are of the main event, and mean nothing beside those of another.
function ofMainEvent(draw) {
	const link = () => element("a", { href: address({ event: measures[0], type: view.type }) },
		measures[0].measure);

	return view.event.main ? draw() : faint("This is worked out for ", link(), ".");
}

const rankedList = (items, describe) => element("ol", { class: "ranked" }, items.map(item =>
	element("li", null, element("b", null, percent(item.percent / 100)), describe(item))));

function findingList() {
	const subject = item => ownerCalled(item.owner) ? ownerLink(item.owner) : typeLink(item);
	const remedy = item => [tag(item.kind), subject(item), " ", prose(item.summary)];

	return [faint(profile.findings.length ?
			"Best first, with the share of the whole profile that each can save at most." :
			`No finding in the ${percent(ratio(view.event.typed_samples, view.event.total_samples))} ` +
				"of the samples that have a data type."),
		rankedList(profile.findings, item => [remedy(item), item.evidence && faint(prose(item.evidence)),
			item.alternatives.map(other =>
				faint(`or, for ${percent(other.percent / 100)}: `, remedy(other)))]),
		profile.unremedied.map(line => faint(prose(`${line}.`))),
		profile.withheld.map(line => faint(prose(`Withheld: ${line}.`)))];
}

// The verdict is on the whole profile, so it holds for a type only if it is not "found".
function sharingList(type) {
	const { verdict, reason, limits, findings: all } = profile.sharing;
	const findings = type ? sharingOf(type) : all;
	const describe = ({ text, sides: [side] }) => [typeLink(side, side.member), " ", prose(text)];

	return [type && verdict === "found" ? !findings.length && faint("No finding is about this type.") :
			element("p", null, element("b", null, `Verdict: ${verdict}. `), prose(reason)),
		element("div", { class: "scroll" }, rankedList(findings, describe)), limits && faint(limits)];
}

function findingSteps(finding) {
	const step = ({ text, source, percent: gain }) => element("li", null, prose(text), " ",
		element("span", { class: "faint" },
			`(${[source, percent(gain / 100)].filter(Boolean).join(", ")})`));

	return element("div", null, element("h4", null,
		`${finding.kind}: at most ${percent(finding.percent / 100)} of the profile`),
		element("ol", null, finding.steps.map(step)),
		finding.doubt && faint(`This is doubtful: ${finding.doubt}.`));
}

function adviceParts(type) {
	const part = advice => element("div", null,
		advice.within && element("h4", null, `For ${advice.type}, which lies in it`),
		advice.findings.map(findingSteps),
		element("p", { class: "notes faint" }, prose(advice.notes.join("\n"))),
		advice.declaration.length && element("pre", null, advice.declaration.join("\n") + "\n"));
	const isOfLayout = ({ kind }) =>
		adviceFor(type).some(advice => advice.findings.some(other => other.kind === kind));
	const parts = [...findingsOf(type).filter(finding => !isOfLayout(finding)).map(findingSteps),
		       ...adviceFor(type).map(part)];

	return parts.length ? parts : faint("There is none for this type.");
}
