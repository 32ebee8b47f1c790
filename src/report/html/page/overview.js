// The first view: what can go, what holds the rest back, and whether the team is gaining.
import { addressOf } from "./address.js";
import { html } from "./dom.js";
import { NO_OWNER, oldestFirst } from "./filters.js";
import { pagedList, pagedTable } from "./paging.js";
import { aside, commandBox, entryLink, heading, link, verdictChip, verdictTone } from "./parts.js";
import { groupsOf, report } from "./report.js";
import { trendCharts } from "./trend.js";
import { counted, entryCount, number } from "./words.js";

const ROWS_IN_CARD = 5;

function card(id, title, ...children) {
  return html("section", { class: "card", id }, html("h2", {}, title), children);
}

function countLink(state, count) {
  return count > 0 ? link(state, number(count)) : "0";
}

function entriesLink(filter, entries) {
  return countLink({ view: "entries", ...filter }, entries.length);
}

function step(words, purpose) {
  return commandBox({ command: `${report.program} ${words}`, purpose });
}

function claim(stale) {
  if (report.entries.length === 0) return "The registry has no entries";
  const all = link({ view: "entries" }, entryCount(report.entries.length));
  if (stale.length === 0) return ["Nothing can go yet, of ", all];
  return [entriesLink({ verdict: "stale" }, stale), " of ", all, " can go"];
}

function verdictTiles() {
  const tiles = report.verdicts.map(({ name, gloss }) => {
    const count = report.entries.filter((entry) => entry.verdict === name).length;
    const words = [html("b", {}, number(count)), ` ${name} `, html("small", {}, gloss)];
    const href = addressOf({ view: "entries", verdict: name });
    return count > 0 && html("li", {}, html("a", { class: verdictTone(name), href }, words));
  });
  return html("ul", { class: "tiles" }, tiles);
}

function lead() {
  const stale = report.entries.filter((entry) => entry.isStale);
  const shrinking = report.entries.filter((entry) => entry.canShrink);
  const doubted = stale.filter((entry) => entry.doubt);
  const hidden = report.tests.filter((test) => test.isHidden);
  const doubtedLink = link({ view: "entries", verdict: "stale", doubted: "yes" }, entryCount(doubted.length));
  const sentences = [
    shrinking.length > 0 && [link({ view: "entries", shrink: "yes" }, entryCount(shrinking.length)), " can shrink. "],
    hidden.length > 0 && ["The registry hides ", link({ view: "tests", hidden: "yes" }, counted(hidden.length, "passing test")), ". "],
    ["It was ", link({ view: "runs" }, report.basis), ". "],
    doubted.length > 0 && ["Before you prune, read the ", doubtedLink, " with a doubt."],
  ];
  const steps = [
    stale.length > 0 && step("prune", "print the patch that deletes what can go"),
    stale.length > 0 && step("prune --write", "apply it"),
    shrinking.length > 0 && step("prune --narrow --write", "delete what can go, and shrink what can shrink"),
    report.runs.length === 0 && step("ingest FILE", "store a run’s results, such as JUnit XML"),
  ];
  return [heading("h1", claim(stale)), html("p", { class: "lead" }, sentences), html("div", { class: "steps" }, steps), verdictTiles()];
}

// The command that helps the most of these entries.
function commonStep(entries) {
  const [[, helped] = []] = groupsOf(entries, (entry) => !entry.canShrink && entry.sharedNext?.command);
  return helped && commandBox(helped[0].sharedNext);
}

function holdsCard() {
  const groups = groupsOf(report.entries, (entry) => entry.hold);
  const cells = ([hold, entries]) => [[hold, commonStep(entries)], entriesLink({ hold }, entries)];
  const table = groups.length > 0 ? pagedTable(["Why", "Entries"], groups, cells, 10) : aside("Nothing.");
  return card("holds", "What holds the others back", table);
}

function causesCard() {
  const causes = [...report.causes.values()].sort((a, b) => b.tests.size - a.tests.size);
  const cells = ({ text, tests, entries }) => [
    html("code", { class: "reason" }, text),
    countLink({ view: "tests", cause: text }, tests.size),
    countLink({ view: "entries", cause: text }, entries.size),
  ];
  const table = pagedTable(["Cause", "Tests", "Entries"], causes, cells, ROWS_IN_CARD);
  return card("causes", "Which failures hide the most tests", causes.length > 0 ? table : aside("No masked test is known to fail."));
}

function oldestCard() {
  const dated = oldestFirst(report.entries).filter((entry) => entry.added);
  const cells = (entry) => [html("div", { class: "name" }, verdictChip(entry), entryLink(entry)), entry.added];
  const undated = groupsOf(report.entries, (entry) => entry.whyUndated).map(([why, entries]) =>
    aside("No date for ", link({ view: "entries", undated: why }, entryCount(entries.length)), `: ${why}.`),
  );
  return card("oldest", "What is oldest", dated.length > 0 && pagedTable(["Entry", "Added"], dated, cells, ROWS_IN_CARD), undated);
}

// A row for each value of a key that entries can be filtered by.
function shareTable(title, key, groups, nameOf) {
  const cells = ([value, entries]) => [
    nameOf(value),
    entriesLink({ [key]: value }, entries),
    entriesLink({ [key]: value, verdict: "stale" }, entries.filter((entry) => entry.isStale)),
  ];
  return pagedTable([title, "Entries", "Can go"], groups, cells, ROWS_IN_CARD);
}

function ownersCard() {
  const owners = groupsOf(report.entries, (entry) => entry.owner || NO_OWNER);
  const files = groupsOf(report.entries, (entry) => entry.file);
  const hasOwners = report.entries.some((entry) => entry.owner);
  return card(
    "owners",
    "Who owns them",
    hasOwners && shareTable("Owner", "owner", owners, (owner) => (owner === NO_OWNER ? "(no owner)" : owner)),
    !hasOwners && aside("No entry names an ", html("code", {}, "owner"), "."),
    (!hasOwners || files.length > 1) && shareTable("File", "file", files, (file) => file),
  );
}

const DOUBT_GLOSSES = {
  platform: "its reason names a system or a device",
  flaky: "it says that its tests fail only sometimes",
  empty: "its test does nothing",
  cost: "its tests are slow, large or manual",
};

function doubtsCard() {
  const groups = groupsOf(report.entries, (entry) => entry.doubt);
  const table = shareTable("Doubt", "doubt", groups, (kind) => [kind, html("small", {}, DOUBT_GLOSSES[kind])]);
  return card("doubts", "Where a pass may not be the answer", groups.length > 0 ? table : aside("No entry has an open doubt."));
}

function environmentsCard() {
  const cells = ({ name, state }) => [
    [name, html("small", {}, state)],
    countLink({ view: "runs", environment: name }, report.runs.filter((run) => run.environment === name).length),
    entriesLink({ environment: name }, report.entries.filter((entry) => entry.holdups.some((each) => each.environment === name))),
  ];
  const liveFirst = [...report.environments].sort((a, b) => Number(b.state === "live") - Number(a.state === "live"));
  return card("environments", "Where the tests ran", pagedTable(["Environment", "Runs", "Holds back"], liveFirst, cells, 8));
}

export function overviewView() {
  const trend = card("trend", "Is the team gaining?", trendCharts());
  const notes = report.notes.length > 0 && card("notes", "Notes", pagedList(report.notes, (note) => note, 10));
  const hasEntries = report.entries.length > 0;
  const left = html("div", {}, holdsCard(), hasEntries && [causesCard(), oldestCard()]);
  const right = html("div", {}, trend, environmentsCard(), hasEntries && [doubtsCard(), ownersCard()], notes);
  return { node: html("div", {}, lead(), html("div", { class: "cards" }, left, right)) };
}
