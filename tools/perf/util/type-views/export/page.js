// SPDX-License-Identifier: GPL-2.0
// Draws the profile that html.c has put into the page.  Text from the profile
// reaches the document only as text nodes and attribute values, never as markup.
"use strict";

const TYPES_AT_ONCE = 150;
const LINES_AT_ONCE = 64;
const ROWS_AT_ONCE = 200;
const SHORTEST_FOLD = 3;
// From light to dark, so that heat can be read by lightness alone.
const HEAT = [[255, 240, 179], [253, 187, 90], [214, 96, 62], [128, 37, 96], [45, 17, 84]];

const profile = JSON.parse(document.getElementById("profile").textContent);
const lineBits = profile.machine.cacheline_size * 8;
const find = selector => document.querySelector(selector);
const view = { event: profile.events[0], type: null, slice: null, row: null, listed: [] };

function element(tag, attributes, ...children) {
	const node = document.createElement(tag);

	for (const [name, value] of Object.entries(attributes || {})) {
		if (typeof value === "function")
			node.addEventListener(name, value);
		else
			node.setAttribute(name, value);
	}
	node.append(...children.flat().filter(child => child !== null));
	return node;
}

const numbers = new Intl.NumberFormat("en");
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const percent = share => (100 * share).toFixed(share < 0.001 ? 2 : 1) + "%";
const counted = (n, noun) => `${numbers.format(n)} ${noun}${n === 1 ? "" : "s"}`;
const place = bits => bits % 8 ? `${Math.floor(bits / 8)}:${bits % 8}` : `${bits / 8}`;
const withoutFolders = paths => paths.replace(/[^,]*\//g, " ").trim();
const samples = tally => (tally.loads || 0) + (tally.stores || 0);
const ratio = (part, whole) => whole ? part / whole : 0;
const shareOfType = row => ratio(row.period || 0, view.slice.rows[0].period);
const lineOf = bit => Math.floor(bit / lineBits);
const isLeaf = row => row.kind !== "open";

function heatStyle(heat) {
	const position = Math.min(Math.sqrt(heat), 0.9999) * (HEAT.length - 1);
	const low = HEAT[Math.floor(position)], high = HEAT[Math.floor(position) + 1];
	const colour = low.map((part, i) => Math.round(part + (high[i] - part) * (position % 1)));

	return `background: rgb(${colour}); color: ${position > 2.15 ? "#fff" : "#000"};`;
}

// The list of types

const slicesOf = type => type.slices.filter(slice => slice.event === view.event.event);
const shareOfProfile = type =>
	sum(slicesOf(type), slice => ratio(slice.rows[0].period, slice.event_period));

function matches(type, words) {
	type.words ??= [type.name, type.dso,
		...type.slices.flatMap(slice => slice.rows.map(row => row.path))]
		.join("\n").toLowerCase();
	return words.every(word => type.words.includes(word));
}

function rankedTypes() {
	const words = find("#search").value.toLowerCase().split(/\s+/).filter(Boolean);
	const byName = type => Number(words.every(word => type.name.toLowerCase().includes(word)));

	return profile.types.filter(type => slicesOf(type).length && matches(type, words))
		.sort((a, b) => byName(b) - byName(a) || shareOfProfile(b) - shareOfProfile(a));
}

function typeButton(type, largest) {
	const share = shareOfProfile(type);
	const certain = type.findings.some(text => !text.startsWith("possible"));
	const tag = (wanted, text) => wanted ? element("span", { class: "tag" }, text) : null;

	return element("button", { title: type.name, "aria-current": type === view.type,
		click: () => showType(type) },
		element("span", { class: "name" }, type.name),
		element("span", null, percent(share)),
		element("span", { class: "about" },
			tag(type.findings.length, certain ? "sharing" : "sharing?"),
			tag(type.advised, "advice"),
			`${counted(type.size, "byte")}, ${withoutFolders(type.dso)}`),
		element("span", { class: "bar", style: `width: ${100 * ratio(share, largest)}%` }));
}

function drawList(count = TYPES_AT_ONCE) {
	const types = rankedTypes();
	const largest = types.reduce((most, type) => Math.max(most, shareOfProfile(type)), 0);

	view.listed = types.slice(0, count);
	find("#count").textContent = `${counted(types.length, "type")}, by share of the profile`;
	find("#types").replaceChildren(...view.listed.map(type => typeButton(type, largest)));
	if (types.length > count)
		find("#types").append(element("button", { click: () => drawList(2 * count) },
			"Show more"));
}

// The heat map

// Members that overlap, as in a union, go into lanes; cold ones give way instead.
function lanesOf(rows) {
	const lanes = [[]];

	for (const row of [...rows].sort((a, b) => samples(b) - samples(a))) {
		const isFree = lane => lane.every(other =>
			other.bit >= row.bit + row.bits || row.bit >= other.bit + other.bits);
		const lane = lanes.find(isFree);

		if (lane)
			lane.push(row);
		else if (samples(row))
			lanes.push([row]);
	}
	return lanes;
}

function describe(row) {
	const where = `offset ${place(row.bit)}, size ${place(row.bits)}`;
	const heat = `${percent(shareOfType(row))} of the type, ` +
		`${counted(row.loads || 0, "load")}, ${counted(row.stores || 0, "store")}`;

	return [row.path, row.text, where, samples(row) ? heat : null].filter(Boolean).join("\n");
}

// A member's samples are drawn in its first line: an array's stand for all of its elements.
function cell(row, line, hottest) {
	const start = Math.max(row.bit - line * lineBits, 0);
	const width = (Math.min(row.bit + row.bits - line * lineBits, lineBits) - start) / lineBits;
	const first = lineOf(row.bit) === line, hot = first && isLeaf(row) && samples(row) > 0;
	const name = row.kind === "hole" ? "" : (first ? "" : "\u2026") + (row.path || row.text);
	const label = percent(shareOfType(row)) + (row.stores * 10 >= samples(row) ? " W" : "");
	const node = element(row.path ? "button" : "div", {
		class: `cell ${row.kind} ${width < 0.025 ? "narrow" : ""}`,
		style: `left: ${100 * start / lineBits}%; width: ${100 * width}%; ` +
			(hot ? heatStyle(ratio(row.period, hottest)) : ""),
		title: describe(row),
		"aria-pressed": row === view.row,
		click: () => row.path && showMember(row),
	}, element("span", null, name), hot ? element("span", null, label) : null);

	return Object.assign(node, { row });
}

// Opened members lie behind their own, and show in the rest of an array or of a union.
function drawLine(line, hottest) {
	const rows = view.slice.rows.filter(row => row.bit < (line + 1) * lineBits &&
		row.bit + Math.max(row.bits, 1) > line * lineBits);
	const share = sum(rows.filter(row => isLeaf(row) && lineOf(row.bit) === line), shareOfType);
	// A flexible array has no size, but its samples must be seen.
	const lanes = lanesOf(rows.filter(row => isLeaf(row) && (row.bits || samples(row))));

	lanes[0].unshift(...rows.filter(row => !isLeaf(row) && row !== view.slice.rows[0]));
	return element("div", { class: "line" },
		element("span", null, `line ${line} (+${line * lineBits / 8})`),
		element("div", null, lanes.map(lane => element("div", { class: "lane" },
			lane.map(row => cell(row, line, hottest))))),
		element("span", null, share ? percent(share) : ""));
}

// Lines first..end-1 have few samples or none.  There may be millions, so few open at a time.
function coldLines(first, end, draw, count = end - first < SHORTEST_FOLD ? end - first : 0) {
	const nodes = Array.from({ length: count }, (unused, i) => draw(first + i));
	const rest = first + count;
	const open = () => fold.replaceWith(...coldLines(rest, end, draw,
		Math.min(end - rest, LINES_AT_ONCE)));
	const fold = element("div", { class: "line" },
		element("span", null, `line ${rest} (+${rest * lineBits / 8})`),
		element("button", { class: "plain", click: open },
			counted(end - rest, "colder line")));

	return rest < end ? [...nodes, fold] : nodes;
}

function heatMap() {
	const hot = view.slice.rows.filter(isLeaf).filter(samples)
		.sort((a, b) => b.period - a.period);
	const hottestLines = [...new Set(hot.map(row => lineOf(row.bit)))].slice(0, LINES_AT_ONCE);
	const draw = line => drawLine(line, hot[0]?.period);
	const map = element("div", { id: "map", class: "scroll" });
	let next = 0;

	for (const line of hottestLines.sort((a, b) => a - b)) {
		map.append(...coldLines(next, line, draw), draw(line));
		next = line + 1;
	}
	map.append(...coldLines(next, Math.max(next, Math.ceil(view.type.size * 8 / lineBits)),
		draw));
	return map;
}

function legend() {
	const key = (attributes, text) => element("span", null, element("i", attributes), text);
	const scale = `background: linear-gradient(90deg, ${HEAT.map(colour => `rgb(${colour})`)})`;

	return element("div", { class: "legend" },
		key({ class: "scale", style: scale }, "few to most samples"),
		key({ class: "cold" }, "no samples"), key({ class: "hole" }, "hole or padding"),
		element("span", null, "W: a tenth or more are stores"));
}

// The tables

// Each column is its title, how to get its value, and "text" unless that is a number.
function table(columns, items, makeRow = () => element("tr")) {
	const rows = items.slice(0, ROWS_AT_ONCE).map(item => {
		const row = makeRow(item);

		row.append(...columns.map(([, value, kind]) =>
			element("td", { class: kind || "" }, `${value(item)}`)));
		return row;
	});

	return element("div", { class: "scroll" }, element("table", null,
		element("tr", null, columns.map(([title, , kind]) =>
			element("th", { class: kind || "" }, title))), rows));
}

function tallyColumns() {
	const whole = view.slice.rows[0];

	return [
		["Of type", tally => percent(shareOfType(tally))],
		["Loads", tally => tally.loads],
		["Stores", tally => tally.stores],
		whole.weight &&
			["Latency", tally =>
				tally.weighted ? Math.round(tally.weight / tally.weighted) : ""],
		whole.sourced && ["L1 miss",
			tally => tally.sourced ? percent(tally.misses / tally.sourced) : ""],
		whole.hitm && ["HITM", tally => tally.hitm || 0],
	].filter(Boolean);
}

function memberTable() {
	const hot = view.slice.rows.filter(samples);
	const addsUp = (row, i) =>
		i && row.path !== "(anonymous)" && samples(row) > samples(hot[i + 1] || {});
	const rows = hot.filter((row, i) => isLeaf(row) || addsUp(row, i))
		.sort((a, b) => b.period - a.period);
	const pick = row => Object.assign(element("tr", {
		class: "pick", tabindex: 0, click: () => showMember(row),
		keydown: event => event.key === "Enter" && showMember(row),
	}), { row });

	return table([["Member", row => row.path, "text"], ["Offset", row => place(row.bit)],
		...tallyColumns()], rows, pick);
}

function showMember(row) {
	const columns = [["Code", site => site.code, "text"],
		["Source", site => site.source, "text whole"], ...tallyColumns()];
	const more = (row.nr_sites || 0) - (row.sites || []).length;

	view.row = row;
	for (const node of document.querySelectorAll(".cell"))
		node.setAttribute("aria-pressed", node.row === row);
	for (const node of document.querySelectorAll("tr.pick"))
		node.setAttribute("aria-selected", node.row === row);

	find("#sites").replaceChildren(element("h3", null, `Code that accesses ${row.path}`),
		row.sites ? table(columns, row.sites)
			  : element("p", { class: "faint" }, "It has no samples."),
		more ? element("p", { class: "faint" },
			`And ${counted(more, "colder instruction")}.`) : "");
}

// One type

function sharingSection(type) {
	const item = text => element("li", null,
		element("b", null, text.slice(0, text.indexOf(":"))), text.slice(text.indexOf(":")));
	const more = type.nr_findings - type.findings.length;
	const note = type.findings.length ? `And ${more} lesser.` :
		     more ? `Nothing but ${counted(more, "faint finding")}.` :
			    "No thread was seen to write a line while another used it.";

	return element("section", { id: "sharing" }, element("h3", null, "Sharing"),
		type.findings.length ? element("ul", { class: "scroll" }, type.findings.map(item)) :
			null,
		more || !type.findings.length ? element("p", { class: "faint" }, note) : null);
}

// After its title, the advice is some indented notes, an empty line and a declaration.
function adviceSection(type) {
	const gap = type.advice.indexOf("");

	return element("section", { id: "advice" }, element("h3", null, "Advice"),
		element("p", { class: type.advised ? "notes" : "faint" },
			type.advice.slice(1, gap).map(line => line.slice(2)).join("\n")),
		type.advised ? element("pre", null, type.advice.slice(gap).join("\n").trim()) :
			null);
}

function sliceButtons(type) {
	const button = slice => element("button", { class: "plain",
		"aria-pressed": slice === view.slice, click: () => showType(type, slice) },
		`${slice.on_stack ? "On the stack" : "Not on the stack"}: ` +
		counted(samples(slice.rows[0]), "sample"));

	return slicesOf(type).some(slice => slice.on_stack) ? slicesOf(type).map(button) : [];
}

function showType(type, slice = slicesOf(type)[0]) {
	const whole = slice.rows[0];
	const facts = [counted(type.size, "byte"),
		counted(Math.ceil(type.size * 8 / lineBits), "cache line"),
		counted(samples(whole), "sample"),
		`${percent(ratio(whole.period, slice.event_period))} of the profile`, type.dso];

	Object.assign(view, { type, slice });
	view.listed.forEach((listed, i) =>
		find("#types").children[i].setAttribute("aria-current", listed === type));
	find("main").replaceChildren(element("h2", null, type.name),
		element("p", { class: "faint" }, facts.join(" \u00b7 ")),
		...sliceButtons(type), element("h3", null, "Cache lines"), heatMap(), legend(),
		element("div", { class: "columns" },
			element("section", { id: "members" },
				element("h3", null, "Members with samples"), memberTable()),
			element("section", { id: "sites" })),
		sharingSection(type), adviceSection(type));
	find("main").scrollTop = 0;
	showMember(slice.rows.filter(row => isLeaf(row) && samples(row))
		.sort((a, b) => b.period - a.period)[0] || whole);
}

function showEvent(event) {
	const { hostname, cpudesc, captured_on: time } = profile.machine;
	const coverage = event && `${counted(event.total_samples, "sample")} of ${event.event}, ` +
		`${percent(ratio(event.typed_samples, event.total_samples))} with a data type`;

	view.event = event;
	find("header").replaceChildren(find("h1"), ...[coverage, hostname, cpudesc, time]
		.filter(Boolean).map(text => element("span", null, text)));
	drawList();
	if (view.type && slicesOf(view.type).length)
		showType(view.type);
	else if (view.listed.length)
		showType(view.listed[0]);
	else
		find("main").replaceChildren(element("p", null, "No sample has a data type."));
}

find("#event").append(...profile.events.map(event => element("option", null, event.event)));
find("#event").hidden = profile.events.length < 2;
find("#event").addEventListener("change", change =>
	showEvent(profile.events[change.target.selectedIndex]));
find("#search").addEventListener("input", () => drawList());
find("#search").addEventListener("keydown", key =>
	key.key === "Enter" && view.listed.length && showType(view.listed[0]));
showEvent(view.event);
