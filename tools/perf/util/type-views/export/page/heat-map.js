// SPDX-License-Identifier: GPL-2.0
// Draws a type's cache lines, with its members coloured by their samples.

const LINES_AT_ONCE = 64;
const SHORTEST_FOLD = 9;

// Lines begin where they do in the instances that were seen.
const firstBit = row => row.bit + 8 * view.type.start;
const lineOf = row => Math.floor(firstBit(row) / lineBits);

// Members with samples in them are opened, and so are those that the source does not name.
function shownMembers(node) {
	const isOpen = node.children && (!node.parent || !node.isNamed ||
		node.children.some(child => child.whole.samples));

	return isOpen ? [{ ...node, node, kind: "open" }, ...node.children.flatMap(shownMembers)] :
			[{ ...node, node, kind: "member" }];
}

// A base class may be empty, or lend its padding, so a hole is what no member at all covers.
function holesAmong(rows) {
	const rest = row => {
		const end = Math.max(row.bit, ...row.children.map(child => child.bit + child.bits));

		return { bit: end, bits: row.bit + row.bits - end };
	};
	const covered = rows.filter(row => row.kind === "member" || row.hasMore)
		.map(row => row.kind === "open" ? rest(row) : row).sort((a, b) => a.bit - b.bit);
	const holes = [];
	let end = 0;

	for (const { bit, bits } of [...covered, { bit: 8 * view.type.size, bits: 0 }]) {
		if (bit > end)
			holes.push({ kind: "hole", text: "hole or padding", bit: end, bits: bit - end });
		end = Math.max(end, bit + bits);
	}
	return holes;
}

// An opened member has only the samples that none of its own has, so that all add up.
function mapRows() {
	const rows = shownMembers(view.type.root);

	return [...rows, ...holesAmong(rows)].map(row =>
		({ ...row, ...row.kind === "open" ? row.own : row.whole || tally([]) }));
}

// From light to dark, so that heat can be read by lightness alone.
const heatStyle = heat => `background: hsl(${50 - 70 * heat} 90% ${85 - 62 * heat}%); ` +
	`color: ${heat > 0.62 ? "#fff" : "#000"};`;

// Members that overlap, as in a union, go into lanes; cold ones give way instead.
function lanesOf(rows) {
	const lanes = [[]];

	for (const row of [...rows].sort((a, b) => b.samples - a.samples)) {
		const isFree = lane => lane.every(other =>
			other.bit >= row.bit + row.bits || row.bit >= other.bit + other.bits);
		const lane = lanes.find(isFree);

		if (lane)
			lane.push(row);
		else if (row.samples)
			lanes.push([row]);
	}
	return lanes;
}

// A member's samples are drawn where it starts: an array's stand for all of its elements.
function cell(row, from, hottest) {
	const start = Math.max(firstBit(row) - from, 0);
	const width = (Math.min(firstBit(row) + row.bits - from, lineBits) - start) / lineBits;
	const first = firstBit(row) >= from, hot = first && row.samples > 0;
	const name = row.kind !== "hole" && (first ? "" : "\u2026") + (row.path || row.text);
	const label = percent(shareOfType(row)) + (row.stores * 10 >= row.samples ? " W" : "");
	const node = element("div", {
		class: `cell ${row.kind} ${row.path ? "pick" : ""} ${width < 0.025 ? "narrow" : ""}`,
		style: `left: ${100 * start / lineBits}%; width: ${100 * width}%; ` +
			(hot ? heatStyle(Math.sqrt(ratio(row.period, hottest))) : ""),
		title: `${row.text}\noffset ${place(row.bit)}, size ${place(row.bits)}`,
		"aria-selected": !!row.node && row.node === view.member,
		click: () => row.path && pickMember(row.node),
	}, element("span", null, name), hot && element("span", null, label));

	return Object.assign(node, { member: row.node });
}

const lineName = line => element("span", null,
	`line ${line} (+${Math.max(line * lineBits / 8 - view.type.start, 0)})`);

// Opened members lie behind their own, and show in the rest of an array or of a union.
function drawLine(all, line, hottest) {
	const from = line * lineBits, share = sum(all.filter(row => lineOf(row) === line), shareOfType);
	const rows = all.filter(row => firstBit(row) < from + lineBits && firstBit(row) + (row.bits || 1) > from);
	// A flexible array has no size, but its samples must be seen.
	const lanes = lanesOf(rows.filter(row => row.kind !== "open" && (row.bits || row.samples)));

	lanes[0].unshift(...rows.filter(row => row.kind === "open" && row.parent));
	return element("div", { class: "line" }, lineName(line),
		element("div", null, lanes.map(lane =>
			element("div", { class: "lane" }, lane.map(row => cell(row, from, hottest))))),
		element("span", null, share && percent(share)));
}

function heatMap() {
	const rows = mapRows(), hot = rows.filter(row => row.samples).sort(byPeriod);
	const lines = [...new Set(hot.map(lineOf))].slice(0, LINES_AT_ONCE).sort((a, b) => a - b);
	const last = Math.ceil((view.type.start + view.type.size) * 8 / lineBits);
	const draw = (first, end) => Array.from({ length: end - first },
		(unused, i) => drawLine(rows, first + i, hot[0]?.period));
	// There may be millions of lines with few samples or none.
	const cold = (first, end) => end - first < SHORTEST_FOLD ? draw(first, end) :
		element("div", { class: "line" }, lineName(first), faint(counted(end - first, "colder line")));

	return element("div", { id: "map", class: "scroll" }, cold(0, lines[0]),
		lines.map((line, i) => [draw(line, line + 1), cold(line + 1, lines[i + 1] ?? last)]));
}
