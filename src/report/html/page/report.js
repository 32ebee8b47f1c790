// Unpacks the data of page_data.c, and links its entries, tests and runs to each other.
import { outcomeOf } from "./outcomes.js";

// Filled by loadReport().
export const report = {};

async function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function makeTests({ ids, facets, outcomes, failures }) {
  return ids.map((id, number) => {
    if (id === null) return null;
    const [newest = "-"] = outcomes[number] ?? "";
    const outcome = outcomeOf(newest);
    const failure = outcome.state === "failing" ? report.failures[failures[number]] : undefined;
    return {
      number,
      id,
      facets: facets[number] ?? "",
      outcome,
      failure,
      letters: outcomes[number]?.slice(1) ?? "", // one for each of the recent runs
      entries: [],
      isHidden: false, // it passes under a skip or xfail entry
      text: `${id}\n${facets[number] ?? ""}`.toLowerCase(),
    };
  });
}

// A cell is a test in an environment, with what its results there say about one entry.
export function eachCell(entry, visit) {
  for (let i = 0; i < entry.cells.length; i += 2) {
    visit(report.testsByNumber[entry.cells[i]], report.evidence[entry.cells[i + 1]]);
  }
}

function noteCause(text, entry, test) {
  if (!report.causes.has(text)) report.causes.set(text, { text, entries: new Set(), tests: new Set() });
  report.causes.get(text).entries.add(entry);
  report.causes.get(text).tests.add(test);
  entry.causes.add(text);
}

function linkEntry(entry) {
  const hides = entry.expect === "skip" || entry.expect === "xfail";
  entry.tests = [];
  entry.causes = new Set();
  eachCell(entry, (test, evidence) => {
    if (test.entries.at(-1) !== entry) {
      test.entries.push(entry);
      entry.tests.push(test);
    }
    if (evidence.state === "passing" && hides) test.isHidden = true;
    if (evidence.state === "failing") noteCause(report.failures[evidence.failure].cause, entry, test);
  });
  const { id, verdict, expect, place, covers, reason, owner, issue, doubt } = entry;
  entry.text = [id, verdict, expect, place, covers, reason, owner, issue, doubt, ...entry.causes].join("\n").toLowerCase();
  entry.file = place.replace(/:\d+$/, "");
  entry.isStale = report.verdictsByName.get(verdict).isStale;
}

function linkRuns() {
  report.runs.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  report.runsByNumber = new Map(report.runs.map((run) => [run.number, run]));
  report.recentRuns = report.recentRuns.map(({ number, hasEveryTest }, place) =>
    Object.assign(report.runsByNumber.get(number), { place, hasEveryTest }),
  );
}

export async function loadReport() {
  Object.assign(report, await unpack(document.getElementById("data").textContent));
  report.verdictsByName = new Map(report.verdicts.map((verdict) => [verdict.name, verdict]));
  report.causes = new Map();
  report.testsByNumber = makeTests(report.tests);
  report.tests = report.testsByNumber.filter(Boolean);
  report.entries.forEach(linkEntry);
  linkRuns();
}

// Pairs of a key and its items, the largest group first. An item without a key is left out.
export function groupsOf(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!key) continue;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups].sort(([, a], [, b]) => b.length - a.length);
}
