// The tests, and what one of them did in the newest runs.
import { html, joined } from "./dom.js";
import { entryRow } from "./entries_view.js";
import { TEST_FILTERS, worstFirst } from "./filters.js";
import { listView } from "./list_view.js";
import { TEST_STATES, isAbsent, outcomeOf, wasMasked } from "./outcomes.js";
import { pagedList } from "./paging.js";
import { aside, chip, entryLink, facts, link, message, strip, testName, verdictChip } from "./parts.js";
import { report } from "./report.js";
import { entryCount, minuteOf, number } from "./words.js";

const ENTRIES_IN_ROW = 3;

function stateChip(test) {
  return chip(test.outcome.tone, test.outcome.state);
}

function testRow(test, name) {
  const entries = test.entries.slice(0, ENTRIES_IN_ROW).map((entry) => [entryLink(entry), ` (${entry.verdict})`]);
  const rest = test.entries.length - entries.length;
  const cover = entries.length > 0 ? ["under ", joined(entries, ", "), rest > 0 && ` and ${number(rest)} more`] : "under no entry";
  return [
    html("div", { class: "name" }, stateChip(test), name),
    test.failure && html("p", { class: "reason" }, test.failure.cause),
    html("small", {}, strip([...test.letters].filter((letter) => !isAbsent(letter))), cover),
  ];
}

function resultItem({ run, letter }) {
  const outcome = outcomeOf(letter);
  const about = [minuteOf(run.at), wasMasked(letter) && "masked", run.config, run.traits];
  return [html("div", { class: "name" }, chip(outcome.tone, outcome.word), run.label), html("small", {}, joined(about, " · "))];
}

function testDetail(test) {
  const all = [...test.letters].map((letter, place) => ({ letter, run: report.recentRuns[place] }));
  const results = all.filter(({ letter }) => !isAbsent(letter)).reverse();
  const entryItem = (entry) => entryRow(entry, entryLink(entry));
  return [
    facts([["Now", stateChip(test)], ["Facets", test.facets && html("code", {}, test.facets)]]),
    test.failure && [html("h3", {}, "It fails with"), message(test.failure)],
    html("h3", {}, "Entries that cover it, or may"),
    test.entries.length > 0 ? pagedList(test.entries, entryItem, 10) : aside("None."),
    html("h3", {}, "Its history"),
    results.length > 0 ? pagedList(results, resultItem, 10) : aside("None of the newest runs has it."),
  ];
}

function squareSummary(tests, { square }) {
  if (!square) return undefined;
  const inSquare = report.tests.filter(TEST_FILTERS.square.accepting(square));
  const entries = [...new Set(inSquare.flatMap((test) => test.entries))];
  if (entries.length === 0) return aside("No entry covers the tests of this square.");
  const item = (entry) => html("div", { class: "name" }, verdictChip(entry), entryLink(entry));
  const title = html("h2", {}, link({ view: "entries", square }, entryCount(entries.length)), " in this square");
  return html("div", { class: "card covering" }, title, pagedList(entries, item, 5));
}

export function testsView() {
  const states = [["", "All results"], ...TEST_STATES.map((state) => [state, state])];
  return listView({
    title: "Tests",
    key: "test",
    items: worstFirst(report.tests),
    filters: TEST_FILTERS,
    placeholder: "Find a test, op or dtype",
    menus: [{ key: "state", label: "Newest result", options: states }],
    sort: (tests) => tests,
    name: testName,
    summary: squareSummary,
    row: testRow,
    detail: testDetail,
  });
}
