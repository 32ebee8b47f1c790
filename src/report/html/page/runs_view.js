// The runs that the verdicts rest on.
import { html, joined } from "./dom.js";
import { listView } from "./list_view.js";
import { wordsOf } from "./filters.js";
import { report } from "./report.js";
import { runCount } from "./trend.js";
import { minuteOf, number } from "./words.js";

function runSearch(query) {
  const words = wordsOf(query);
  return (run) => words.every((word) => [run.label, run.at, run.environment, run.traits].join("\n").toLowerCase().includes(word));
}

const RUN_FILTERS = {
  environment: { label: (name) => `in ${name}`, accepting: (name) => (run) => run.environment === name },
  q: { accepting: runSearch },
};

function runRow(run) {
  const masked = run.counts && runCount(run, "masked", `${number(run.counts.masked)} masked`);
  return [
    html("div", { class: "name" }, html("b", {}, run.label), minuteOf(run.at)),
    html("p", {}, joined([runCount(run, "tests", run.outcomes), masked], " · ")),
    html("small", {}, joined([run.config, run.traits], " · ")),
  ];
}

export function runsView() {
  return listView({
    title: "Runs",
    key: "run",
    items: [...report.runs].reverse(),
    filters: RUN_FILTERS,
    placeholder: "Find a name, day, tag or commit",
    menus: [],
    sort: (runs) => runs,
    row: runRow,
  });
}
