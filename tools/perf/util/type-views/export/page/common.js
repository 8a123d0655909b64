// SPDX-License-Identifier: GPL-2.0
// What all parts of the page use.  Text from the profile reaches the document only as
// text nodes and attribute values, never as markup.
"use strict";

const ROWS_AT_ONCE = 200;

const profile = JSON.parse(document.getElementById("profile").textContent);
const lineBits = profile.machine.cacheline_size * 8;
const find = selector => document.querySelector(selector);
// What is shown.  route.js keeps it as the address says.
const view = { event: profile.events[0], type: null, slice: null, row: null };

const numbers = new Intl.NumberFormat("en");
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const ratio = (part, whole) => whole ? part / whole : 0;
const percent = share => share && share < 0.0001 ? "<0.01%" :
	(100 * share).toFixed(share < 0.001 ? 2 : 1) + "%";
const counted = (n, noun) => `${numbers.format(n)} ${noun}${n === 1 ? "" : "s"}`;
const place = bits => bits % 8 ? `${Math.floor(bits / 8)}:${bits % 8}` : `${bits / 8}`;
const withoutFolders = paths => paths.replace(/[^,]*\//g, " ").trim();
const samples = tally => (tally.loads || 0) + (tally.stores || 0);
const byPeriod = (a, b) => b.period - a.period;

const slicesOf = type => type.slices.filter(slice => slice.event === view.event.name);
const shareOfProfile = type => ratio(sum(slicesOf(type), slice => slice.period), view.event.period);
const shareOfType = tally => ratio(tally.period || 0, view.slice.period);
const adviceFor = type => (profile.advice || []).filter(advice => advice.identity === type.identity);

// The address of a view.  The name is for people; the identity tells namesakes apart.
function address({ event = view.event, type, onStack, member } = {}) {
	const parts = {
		event: event !== profile.events[0] && event.name,
		type: type?.name, id: type?.identity, stack: onStack && "1", member,
	};

	return "#" + new URLSearchParams(Object.entries(parts).filter(([, value]) => value));
}

function element(tag, attributes, ...children) {
	const node = document.createElement(tag);

	for (const [name, value] of Object.entries(attributes || {})) {
		if (typeof value === "function")
			node.addEventListener(name, value);
		else
			node.setAttribute(name, value);
	}
	node.append(...children.flat(2).filter(child => child));
	return node;
}

const faint = text => element("p", { class: "faint" }, text);
const section = (id, title, ...children) =>
	element("section", { id }, element("h3", null, title), children);
const terms = pairs => element("dl", null, pairs.filter(([, text]) => text)
	.map(([term, text]) => [element("dt", null, term), element("dd", null, text)]));
// perf puts names of the source between backticks.
const prose = text => text.split("`").map((part, i) => i % 2 ? element("code", null, part) : part);

// The items are one stop for Tab, and the arrow keys move among them.
function rove(container, selector, onMove = () => {}) {
	container.addEventListener("keydown", key => {
		const items = [...container.querySelectorAll(selector)];
		const at = items.indexOf(key.target);
		const next = items[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0,
				     End: items.length - 1 }[key.key]];

		if (!next)
			return;
		key.preventDefault();
		key.target.tabIndex = -1;
		next.tabIndex = 0;
		next.focus();
		onMove(next);
	});
	return container;
}

// A column is { title, value, help, kind }, where @kind is "text" unless it holds numbers.
function table(columns, items, makeRow = () => element("tr"), count = ROWS_AT_ONCE) {
	const rows = items.slice(0, count).map(item => {
		const row = makeRow(item);

		row.append(...columns.map(({ value, kind = "" }) =>
			element("td", { class: kind }, `${value(item)}`)));
		return row;
	});
	const heading = element("tr", null, columns.map(({ title, help = "", kind = "" }) =>
		element("th", { class: kind, title: help }, title)));
	const showAll = () => box.replaceWith(table(columns, items, makeRow, items.length));
	const box = element("div", { class: "scroll" },
		element("table", null, element("tbody", null, heading, rows)),
		items.length > count && element("button", { class: "plain", click: showAll },
			`Show all ${items.length}`));

	return box;
}
