// SPDX-License-Identifier: GPL-2.0
// Shows what the address says, so that it can be reloaded, gone back to and sent.

function focusContent() {
	find("main").focus({ preventScroll: true });
}

function drawHeader() {
	const { hostname, captured_on: time } = profile.machine;
	const name = withoutFolders(workload[0] || "") || hostname || "a recording";

	document.title = [view.type?.name, `Data types of ${name}`, time].filter(Boolean).join(" \u2013 ");
	find("header").replaceChildren(
		element("h1", null, element("a", { href: address(), click: focusContent },
			`Data types of ${name}`)),
		...[view.event?.name, hostname, time].filter(Boolean)
			.map(text => element("span", null, text)));
}

// In a page of another build, the name still finds the type.
function typeAt(parts) {
	const named = profile.types.filter(type => type.name === parts.get("type"));

	return named.find(type => type.identity === parts.get("id")) || named[0];
}

function route(redrawList) {
	const parts = new URLSearchParams(location.hash.slice(1)), before = view.event;
	const type = typeAt(parts);

	view.event = profile.events.find(event => event.name === parts.get("event")) ||
		     profile.events[0];
	// A finding may be about a type that only another event has sampled.
	if (type && !slicesOf(type).length)
		view.event = profile.events.find(event => event.name === type.slices[0].event);
	view.type = type;
	view.slice = type && (slicesOf(type).find(slice => slice.on_stack === parts.has("stack")) ||
			      slicesOf(type)[0]);

	find("#event").selectedIndex = profile.events.indexOf(view.event);
	drawHeader();
	if (redrawList || view.event !== before)
		drawList();
	markCurrentType();
	if (type)
		drawType(type, parts.get("member"));
	else
		drawOverview();

	find("main").scrollTop = 0;
	if (type)
		find("main h2").scrollIntoView({ block: "nearest" });
	if (type && parts.has("member")) {
		find("tr.pick[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
		find("#sites").scrollIntoView({ block: "nearest" });
	}
}

function changeEvent(event) {
	const keepsType = view.type?.slices.some(slice => slice.event === event.name);

	location.hash = address({ event, type: keepsType ? view.type : undefined });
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

find("#event").append(...profile.events.map(event => element("option", null, event.name)));
find("#event").hidden = profile.events.length < 2;
find("#event").addEventListener("change", ({ target }) =>
	changeEvent(profile.events[target.selectedIndex]));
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
narrowWindow.addEventListener("change", () => route(false));
route(true);
