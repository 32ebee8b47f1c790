// What a test did in a run, from the letters of page_runs.c. A capital says that an entry masked it in that run.

const OUTCOMES = {
  l: { word: "only listed", state: "not run", sign: "–", tone: "plain" },
  s: { word: "skipped", state: "not run", sign: "–", tone: "plain", byRunner: true },
  p: { word: "passed", state: "passing", sign: "✓", tone: "good" },
  u: { word: "passed, though expected to fail", state: "passing", sign: "✓", tone: "good", byRunner: true },
  x: { word: "failed as expected", state: "failing", sign: "✗", tone: "bad", byRunner: true },
  f: { word: "failed", state: "failing", sign: "✗", tone: "bad" },
  e: { word: "ended in an error", state: "failing", sign: "✗", tone: "bad" },
  m: { word: "both passed and failed", state: "failing", sign: "±", tone: "mixed" },
  "-": { word: "absent", state: "gone", sign: " ", tone: "plain" },
};

export const TEST_STATES = ["failing", "not run", "passing", "gone"];

export function outcomeOf(letter) {
  return OUTCOMES[letter.toLowerCase()];
}

export function wasMasked(letter) {
  return letter !== letter.toLowerCase();
}

export function isAbsent(letter) {
  return letter === "-";
}
