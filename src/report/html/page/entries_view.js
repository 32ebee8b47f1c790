// The entries, and all that is known about one of them.
import { html, joined, withLinks } from "./dom.js";
import { ENTRY_FILTERS, oldestFirst } from "./filters.js";
import { listView } from "./list_view.js";
import { pagedList } from "./paging.js";
import { aside, chip, commandBox, facts, link, message, strip, testLink, verdictChip } from "./parts.js";
import { eachCell, groupsOf, report } from "./report.js";
import { counted, dayOf, number, shortCommit } from "./words.js";

// Whatever stands in the way comes first.
const CELL_STATES = ["failing", "untested", "passing"];

function testsLink(entry) {
  return entry.tests.length > 0 && link({ view: "tests", under: entry.id }, counted(entry.tests.length, "test"));
}

export function entryRow(entry, name) {
  const about = [`${entry.expect} at ${entry.place}`, testsLink(entry), entry.owner, entry.added && `since ${entry.added}`];
  return [
    html("div", { class: "name" }, verdictChip(entry), name, entry.doubt && chip("doubt", `doubt: ${entry.doubt}`)),
    entry.reason && html("p", { class: "reason" }, withLinks(entry.reason)),
    html("small", {}, joined(about, " · ")),
    entry.hold && html("small", {}, entry.why),
  ];
}

function cellsOf(entry) {
  const cells = [];
  eachCell(entry, (test, evidence) => cells.push({ test, ...evidence }));
  return CELL_STATES.flatMap((state) => cells.filter((cell) => cell.state === state));
}

function cellItem(cell) {
  const place = report.environments.length > 1 && `in ${cell.environment}`;
  return [
    html("div", { class: "name" }, testLink(cell.test)),
    html("small", {}, strip(cell.recent), joined([place, cell.phrase], ": ")),
  ];
}

// For each cause, the message of one of its cells.
function failureSection(title, entry, cells) {
  const groups = groupsOf(cells, (cell) => cell.failedIn && report.failures[cell.failure].cause);
  const item = ([cause, alike]) => {
    const [first] = alike;
    const run = report.runsByNumber.get(first.failedIn);
    const count = new Set(alike.map((cell) => cell.test)).size;
    const all = link({ view: "tests", under: entry.id, cause }, counted(count, "test"));
    const others = first.state === "failing" && count > 1 && ["; ", all, " fail like this"];
    const about = [testLink(first.test), ` in ${run.label}, ${dayOf(run.at)}`, others];
    return [message(report.failures[first.failure]), html("small", {}, about)];
  };
  return groups.length > 0 && [html("h3", {}, title), pagedList(groups, item, 3)];
}

function entryFacts(entry) {
  const holdups = entry.holdups.map(({ environment, phrase }) =>
    html("div", {}, link({ view: "entries", environment }, environment), `: ${phrase}`),
  );
  const added = [entry.added ?? `unknown: ${entry.whyUndated}`, entry.addedIn && `, in commit ${shortCommit(entry.addedIn)}`];
  return facts([
    ["Reason", entry.reason && withLinks(entry.reason)],
    ["Doubt", entry.doubtPhrase],
    ["Held by", holdups.length > 0 && holdups],
    ["Covers", [`${entry.expect} `, html("code", {}, entry.covers)]],
    ["Written at", entry.place],
    ["Issue", entry.issue && withLinks(entry.issue)],
    ["Owner", entry.owner && link({ view: "entries", owner: entry.owner }, entry.owner)],
    ["Added", added],
    ["Expires", entry.expires],
  ]);
}

function entryDetail(entry) {
  const cells = cellsOf(entry);
  const failing = cells.filter((cell) => cell.state === "failing");
  const others = cells.filter((cell) => cell.state !== "failing");
  return [
    html("p", {}, verdictChip(entry), " ", entry.why),
    entry.next && commandBox(entry.next),
    entryFacts(entry),
    failureSection("It fails with", entry, failing),
    failing.length === 0 && failureSection("It used to fail with", entry, others),
    html("h3", {}, "Its tests, and their history"),
    cells.length > 0 ? pagedList(cells, cellItem, 10) : aside("No known test is under it."),
  ];
}

function verdictOptions() {
  const option = (value, text) => {
    const count = report.entries.filter(ENTRY_FILTERS.verdict.accepting(value)).length;
    return [value, `${text} (${number(count)})`];
  };
  return [["", "All verdicts"], option("stale", "can go"), ...report.verdicts.map(({ name }) => option(name, name))];
}

function sortEntries(entries, { sort }) {
  if (sort === "oldest") return oldestFirst(entries);
  if (sort === "tests") return [...entries].sort((a, b) => b.tests.length - a.tests.length);
  return entries;
}

export function entriesView() {
  const orders = [["", "Most useful first"], ["oldest", "Oldest first"], ["tests", "Most tests first"]];
  return listView({
    title: "Entries",
    key: "entry",
    items: report.entries,
    filters: ENTRY_FILTERS,
    placeholder: "Find an entry, test, op, dtype or failure",
    menus: [
      { key: "verdict", label: "Verdict", options: verdictOptions() },
      { key: "sort", label: "Order", options: orders },
    ],
    sort: sortEntries,
    row: entryRow,
    detail: entryDetail,
  });
}
