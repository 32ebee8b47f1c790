// Which entries and tests an address asks for. Each key has a `label` for people, and gives a function that accepts an item.
import { TEST_STATES, isAbsent, outcomeOf, wasMasked } from "./outcomes.js";
import { report } from "./report.js";

// No owner's name can be this, as control characters are spelt out.
export const NO_OWNER = "\t";

export function wordsOf(query = "") {
  return query.toLowerCase().split(/\s+/).filter(Boolean);
}

// The value is "COLUMN_KEY\tROW\tCOLUMN".
export function squareKey(map, row, column) {
  return [map.columnKey, row, column].join("\t");
}

function testsOfSquare(key) {
  const [columnKey, row, column] = key.split("\t");
  const map = report.maps.find((each) => each.columnKey === columnKey);
  const square = map?.rows.find((each) => each.name === row)?.squares[map.columns.indexOf(column)];
  return new Set(square?.tests.map((number) => report.testsByNumber[number]));
}

function describeSquare(key) {
  const [columnKey, row, column] = key.split("\t");
  return `op ${row}, ${columnKey} ${column}`;
}

function among(items = new Set()) {
  return (item) => items.has(item);
}

// Each word is in the entry, or else all that are not are in one of its tests.
function entrySearch(query) {
  const words = wordsOf(query);
  const UNTRIED = 0;
  const FOUND = 1;
  const MISSED = 2;
  // Many entries may share a test, so each is searched once for a word.
  const findings = words.map(() => new Uint8Array(report.testsByNumber.length));
  const testHas = (test, index) => {
    const finding = findings[index];
    if (finding[test.number] === UNTRIED) finding[test.number] = test.text.includes(words[index]) ? FOUND : MISSED;
    return finding[test.number] === FOUND;
  };
  const indexes = [...words.keys()];
  return (entry) => {
    const missing = indexes.filter((index) => !entry.text.includes(words[index]));
    return missing.length === 0 || entry.tests.some((test) => missing.every((index) => testHas(test, index)));
  };
}

export const ENTRY_FILTERS = {
  verdict: { accepting: (name) => (entry) => (name === "stale" ? entry.isStale : entry.verdict === name) },
  shrink: { label: () => "can shrink", accepting: () => (entry) => entry.canShrink },
  hold: { label: (hold) => hold, accepting: (hold) => (entry) => entry.hold === hold },
  doubt: { label: (kind) => `doubt: ${kind}`, accepting: (kind) => (entry) => kind === entry.doubt },
  doubted: { label: () => "with a doubt", accepting: () => (entry) => Boolean(entry.doubt) },
  file: { label: (file) => `in ${file}`, accepting: (file) => (entry) => entry.file === file },
  owner: {
    label: (owner) => (owner === NO_OWNER ? "no owner" : `owner: ${owner}`),
    accepting: (owner) => (entry) => (entry.owner || NO_OWNER) === owner,
  },
  undated: { label: (why) => `no date: ${why}`, accepting: (why) => (entry) => entry.whyUndated === why },
  environment: {
    label: (name) => `held back by ${name}`,
    accepting: (name) => (entry) => entry.holdups.some((holdup) => holdup.environment === name),
  },
  cause: { label: (text) => `fails with: ${text}`, accepting: (text) => among(report.causes.get(text)?.entries) },
  square: {
    label: describeSquare,
    accepting: (key) => among(new Set([...testsOfSquare(key)].flatMap((test) => test.entries))),
  },
  q: { accepting: entrySearch },
};

// By the names of a run's counts.
const RUN_COUNTS = {
  tests: { words: "in", has: (letter) => !isAbsent(letter) },
  masked: { words: "masked in", has: wasMasked },
  passing: { words: "masked, yet passing, in", has: (letter) => wasMasked(letter) && outcomeOf(letter).state === "passing" },
  byRunner: { words: "skipped or xfailed by the runner in", has: (letter) => outcomeOf(letter).byRunner },
};

// The value is "NUMBER-COUNT", such as "3-masked".
function readRunKey(key) {
  const [number, name] = key.split("-");
  const count = Object.hasOwn(RUN_COUNTS, name) ? RUN_COUNTS[name] : RUN_COUNTS.tests;
  return { number, count, place: report.runsByNumber.get(Number(number))?.place };
}

function testSearch(query) {
  const words = wordsOf(query);
  return (test) => words.every((word) => test.text.includes(word));
}

export const TEST_FILTERS = {
  state: { accepting: (state) => (test) => test.outcome.state === state },
  hidden: { label: () => "passing under a skip or xfail entry", accepting: () => (test) => test.isHidden },
  under: {
    label: (id) => `under ${id}`,
    accepting: (id) => among(new Set(report.entries.find((entry) => entry.id === id)?.tests)),
  },
  cause: { label: (text) => `masked, and fails with: ${text}`, accepting: (text) => among(report.causes.get(text)?.tests) },
  square: { label: describeSquare, accepting: (key) => among(testsOfSquare(key)) },
  run: {
    label(key) {
      const { number, count } = readRunKey(key);
      return `${count.words} run ${number}`;
    },
    accepting(key) {
      const { place, count } = readRunKey(key);
      return (test) => count.has(test.letters[place] ?? "-");
    },
  },
  q: { accepting: testSearch },
};

export function filtered(items, filters, state) {
  const keys = Object.keys(filters).filter((key) => state[key]);
  return keys.reduce((kept, key) => kept.filter(filters[key].accepting(state[key])), items);
}

export function worstFirst(tests) {
  return TEST_STATES.flatMap((state) => tests.filter((test) => test.outcome.state === state));
}

export function oldestFirst(entries) {
  const dated = entries.filter((entry) => entry.added);
  dated.sort((a, b) => Number(a.added > b.added) - Number(a.added < b.added));
  return dated.concat(entries.filter((entry) => !entry.added));
}
