// SPDX-License-Identifier: GPL-2.0
// Shows what the address says, so that it can be reloaded, gone back to and sent.

function focusContent() {
	find("main").focus({ preventScroll: true });
}

function drawHeader() {
	const { hostname, captured_on: time } = profile.machine;
	const [program = "", ...args] = profile.workload;
	const name = `Data types of ${withoutFolder(program) || hostname || "a recording"}`;

	document.title = [view.type && titleOf(view.type), name, time].filter(Boolean).join(" \u2013 ");
	find("header").replaceChildren(
		element("h1", null, element("a", { href: address(), click: focusContent }, name)),
		...[args.join(" "), view.event?.measure, hostname, time].filter(Boolean)
			.map(text => element("span", null, text)));
}

// In a page of another build, the name still finds the type.
function typeAt(parts) {
	return types.get(parts.get("id")) ||
	       [...types.values()].find(type => [type.type, titleOf(type)].includes(parts.get("type")));
}

// What an address names may be gone: it is from another page, or the event has changed.
function findTargets(parts) {
	const named = typeAt(parts), sites = named ? totalOf(named).sites : [];
	const hasSlice = onStack => sites.some(site => !!site.nr_samples_stack === onStack);
	const owner = ownerCalled(parts.get("owner"));

	view.type = sites.length ? named : null;
	view.onStack = hasSlice(parts.has("stack")) === parts.has("stack");

	const member = view.type?.members.find(other => other.path === parts.get("member"));
	const missing = key => `${parts.get(key)} has no samples of ${view.event?.measure} in this profile.`;
	const notices = [
		parts.has("event") && parts.get("event") !== view.event?.measure &&
			`This profile has no event ${parts.get("event")}.`,
		parts.has("type") && !view.type && missing("type"),
		parts.has("owner") && !owner && missing("owner"),
		view.type && parts.has("member") && !member &&
			`This type has no member ${parts.get("member")} here, so the hottest is shown.`,
	];

	return { owner, member, notice: notices.filter(Boolean).join(" ") };
}

function route(redrawList) {
	const parts = new URLSearchParams(location.hash.slice(1)), before = view.event;
	const hadFocus = document.activeElement !== document.body;

	view.event = measures.find(event => event.measure === parts.get("event")) || measures[0];

	const { owner, member, notice } = findTargets(parts);
	const members = view.type && prepareType(view.type);
	const [title, ...rest] = view.type ? drawType(view.type, members) :
				 owner ? drawOwner(owner) : drawOverview();

	find("#event").selectedIndex = measures.indexOf(view.event);
	drawHeader();
	if (redrawList || view.event !== before)
		drawList();
	markCurrentType();
	find("main").replaceChildren(element("div", null, title,
		notice && element("p", { id: "notice", role: "alert" }, notice), rest));
	if (view.type)
		showMember(member || members[0], parts.get("code"));

	if (hadFocus && document.activeElement === document.body)
		focusContent();
	find("main").scrollTop = 0;
	if (view.type || owner)
		title.scrollIntoView({ block: "nearest" });
	for (const selector of member ? ["tr.pick[aria-selected=true]", "#sites h3", "#sites", "tr.marked"] : [])
		find(selector)?.scrollIntoView({ block: "nearest" });
}

function changeEvent(event) {
	const parts = new URLSearchParams(location.hash.slice(1));

	location.hash = address({ event, type: typeAt(parts), owner: parts.get("owner") });
}

function searchKey(key) {
	const first = find("#types a");

	if (key.key === "Enter")
		first?.click();
	else if (key.key === "ArrowDown")
		first?.focus();
	else
		return;
	key.preventDefault();
}

find("#event").append(...measures.map(event => element("option", null, event.measure)));
find("#event").hidden = measures.length < 2;
find("#event").addEventListener("change", ({ target }) =>
	changeEvent(measures[target.selectedIndex]));
find("#search").addEventListener("input", () => drawList());
find("#search").addEventListener("keydown", searchKey);
find("#skip").addEventListener("click", focusContent);
rove(find("#types"), "a");
addEventListener("keydown", key => {
	if (key.key === "/" && key.target !== find("#search")) {
		key.preventDefault();
		find("#search").select();
	}
});
addEventListener("hashchange", () => route(false));
route(true);
