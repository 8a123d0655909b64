// SPDX-License-Identifier: GPL-2.0
// Turns the JSON export into what the page draws: one entry for a measure, whatever its
// events, and one for a type, whatever files it was sampled in.

// A type's instances start at one place in a cache line if so many of them do.
const NEARLY_ALL_PERCENT = 90;

const profile = JSON.parse(document.getElementById("profile").textContent);
const lineBits = profile.machine.cacheline_size * 8;
const titleOf = item => item.short_type || item.type;

// Adds up the items that have the same key; the first one gives all else.
function merged(items, keyOf, fields = ["nr_samples", "period"]) {
	const sums = new Map();

	for (const item of items) {
		const total = sums.get(keyOf(item));

		if (total)
			fields.forEach(field => total[field] += item[field]);
		else
			sums.set(keyOf(item), { ...item });
	}
	return [...sums.values()];
}

const measures = merged(profile.events, event => event.measure,
	["total_samples", "total_period", "typed_samples"]).sort((a, b) => b.main - a.main);
// What is shown.  route.js keeps it as the address says.
const view = { event: measures[0], type: null, onStack: false, member: null };
const isOfEvent = item => item.measure === view.event?.measure;
const shareOfProfile = item => ratio(item.period, view.event.total_period);
const shareOfType = item => ratio(item.period, view.type.root.whole.period);

function tally(sites) {
	const total = (...keys) => sum(keys, key => sum(sites, site => site[key] || 0));

	return {
		sites, samples: total("nr_samples_load", "nr_samples_store"),
		loads: total("nr_samples_load"), stores: total("nr_samples_store"),
		period: total("period_load", "period_store"), unsure: total("nr_samples_unsure"),
		weight: total("weight_load", "weight_store"),
		weighted: total("nr_weighted_load", "nr_weighted_store"),
		sourced: total("nr_samples_sourced"), misses: total("nr_samples_l1_miss"),
		hitm: total("nr_samples_hitm"),
	};
}

// Base classes and anonymous members are left out of a path, as they are in the source.
function newMember(json, parent) {
	const isNamed = json.name && !json.base_class, isArray = json.type.endsWith("]");
	const path = isNamed ? parent.prefix + json.name : json.name;

	return {
		parent, isNamed, path, text: `${json.type} ${json.name}`, sites: [], hasMore: isArray,
		prefix: isNamed ? `${path}${isArray ? "[]" : ""}.` : parent.prefix,
		bit: 8 * json.offset + (json.bit_offset || 0), bits: json.bit_size || 8 * json.size,
	};
}

function addMembers(type, node, json, children) {
	node.hasMore ||= json.virtual_bases;
	for (const site of json.sites || []) {
		node.path ||= `(anonymous at ${place(node.bit)})`;
		node.sites.push(site);
		type.sites.push(site);
	}
	if (children && !node.children) {
		node.children = children.map(child => newMember(child, node));
		type.members = type.members.concat(node.children);
	}
	children?.forEach((child, i) => addMembers(type, node.children[i], child, child.children));
}

const types = new Map();
for (const { dso, types: parts } of profile.dsos) {
	for (const json of parts) {
		const root = { path: titleOf(json), text: "", prefix: "", sites: [], bit: 0,
			       bits: 8 * json.size };
		const type = types.get(json.identity) || {
			...json, root, members: [root], sites: [], dsos: [], reached_through: [],
			start: json.instances?.start_percent >= NEARLY_ALL_PERCENT ? json.instances.start : 0,
		};

		types.set(json.identity, type);
		type.dsos.push(dso);
		type.reached_through.push(...json.reached_through);
		addMembers(type, type.root, json, json.members.length ? json.members : null);
	}
}

// Gives each member its samples in what is shown: its own, and those of all its parts.
function countMembers(node) {
	const own = node.sites.filter(site => isOfEvent(site) && !!site.nr_samples_stack === view.onStack);

	node.own = tally(own);
	node.whole = tally([...own, ...(node.children || []).flatMap(countMembers)]);
	return node.whole.sites;
}

const totalOf = type => tally(type.sites.filter(isOfEvent));
const ownerCalled = via => profile.owners.find(owner => owner.via === via && isOfEvent(owner));
const adviceFor = type => profile.advice.filter(advice => advice.identity === type.identity);
const findingsOf = type => profile.findings.flatMap(finding => [finding, ...finding.alternatives])
	.filter(finding => finding.identity === type.identity);
const sharingOf = type => profile.sharing.findings.filter(finding =>
	finding.sides.some(side => side.identity === type.identity));

// The address of a view.  The name is for people; the identity tells namesakes apart.
function address({ event = view.event, type, onStack, member, search, owner } = {}) {
	const parts = {
		event: event !== measures[0] && event.measure, type: type && titleOf(type),
		id: type?.identity, stack: onStack && "1", member, code: search, owner,
	};

	return "#" + new URLSearchParams(Object.entries(parts).filter(([, value]) => value));
}

// A type that has no samples of its own has no page either.
function typeLink(item, member) {
	const type = types.get(item.identity), name = code(titleOf(item));

	return type ? element("a", { href: address({ type, member }), title: item.type }, name) : name;
}

function ownerLink(via) {
	const owner = ownerCalled(via);
	const name = code(owner?.member ? `${titleOf(owner)}.${owner.member}` : via);

	return owner ? element("a", { href: address({ owner: via }), title: via }, name) : name;
}
