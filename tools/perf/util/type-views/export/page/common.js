// SPDX-License-Identifier: GPL-2.0
// What all parts of the page use.  Text from the profile reaches the document only as
// text nodes and attribute values, never as markup.
"use strict";

const ROWS_AT_ONCE = 200;

const find = selector => document.querySelector(selector);
const numbers = new Intl.NumberFormat("en");
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const ratio = (part, whole) => whole ? part / whole : 0;
const percent = share => share && share < 0.0001 ? "<0.01%" :
	(100 * share).toFixed(share < 0.001 ? 2 : 1) + "%";
const counted = (n, noun) => `${numbers.format(n)} ${noun}${n === 1 ? "" : "s"}`;
const place = bits => bits % 8 ? `${Math.floor(bits / 8)}:${bits % 8}` : `${bits / 8}`;
const withoutFolder = path => path.replace(/.*\//, "");
const byPeriod = (a, b) => b.period - a.period;

function element(kind, attributes, ...children) {
	const node = document.createElement(kind);

	for (const [name, value] of Object.entries(attributes || {})) {
		if (typeof value === "function")
			node.addEventListener(name, value);
		else
			node.setAttribute(name, value);
	}
	node.append(...children.flat(Infinity).filter(child => child));
	return node;
}

const code = text => element("code", null, text);
const tag = text => element("span", { class: "tag" }, text);
const faint = (...parts) => element("p", { class: "faint" }, parts);
const section = (id, title, ...children) =>
	element("section", { id }, element("h3", null, title), children);
const terms = pairs => element("dl", null, pairs.filter(([, text]) => text)
	.map(([term, text]) => [element("dt", null, term), element("dd", null, text)]));
// perf puts names of the source between backticks.
const prose = text => text.split("`").map((part, i) => i % 2 ? code(part) : part);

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
			element("td", { class: kind }, value(item) === 0 ? "0" : value(item))));
		return row;
	});
	const heading = element("tr", null, columns.map(({ title, help = "", kind = "" }) =>
		element("th", { class: kind, title: help }, title)));
	// The button goes, and hands the keyboard's focus on.
	const showAll = () => {
		const whole = Object.assign(table(columns, items, makeRow, items.length), { tabIndex: -1 });

		box.replaceWith(whole);
		whole.focus({ preventScroll: true });
	};
	const box = element("div", { class: "scroll" },
		element("table", null, element("tbody", null, heading, rows)),
		items.length > count && element("button", { class: "plain", click: showAll },
			`Show all ${items.length}`));

	return box;
}
