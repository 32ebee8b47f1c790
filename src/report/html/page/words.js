// Numbers and times in words.

const NUMBER_FORMAT = new Intl.NumberFormat("en");

export function number(value) {
  return NUMBER_FORMAT.format(value);
}

export function counted(count, one, many = `${one}s`) {
  return `${number(count)} ${count === 1 ? one : many}`;
}

export function entryCount(count) {
  return counted(count, "entry", "entries");
}

export function dayOf(time) {
  return time.slice(0, "2026-01-01".length);
}

export function minuteOf(time) {
  return `${time.slice(0, "2026-01-01T00:00".length).replace("T", " ")} UTC`;
}

export function shortCommit(commit) {
  return commit.slice(0, 10);
}
