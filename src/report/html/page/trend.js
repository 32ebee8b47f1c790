// The masked tests over time: a chart for each environment, with a point for each run.
import { html, svg } from "./dom.js";
import { pagedList, pagedTable } from "./paging.js";
import { aside, link } from "./parts.js";
import { groupsOf, report } from "./report.js";
import { counted, dayOf, number } from "./words.js";

const MOST_DOTS = 40;
const MOST_LABELS = 6;

// Each is thinner than the one before, so that none hides another.
const LINES = [
  { key: "masked", words: "masked by an entry", radius: 6 },
  { key: "passing", words: "masked, yet passing", radius: 4 },
  { key: "byRunner", words: "skipped or xfailed by the runner", radius: 2.5 },
];

// With its skips switched off, a runner says nothing of how many there are.
function isOnLine(line, run) {
  return line.key !== "byRunner" || !run.lifted;
}

// A round number at or above the highest value, whose half is whole.
function axisTop(highest) {
  let unit = 1;
  while (20 * unit < highest) unit *= 10;
  return Math.max(1, Math.ceil(highest / (2 * unit))) * 2 * unit;
}

// Places are percentages, so the chart fits any width while its text keeps its size.
// Runs are spaced evenly: by the clock, three in a minute and one a month ago would be two dots.
function scaleOf(runs, lines) {
  const values = lines.flatMap((line) => runs.filter((run) => isOnLine(line, run)).map((run) => run.counts[line.key]));
  const top = axisTop(values.reduce((a, b) => Math.max(a, b)));
  return {
    top,
    x: (index) => `${runs.length > 1 ? 5 + (90 * index) / (runs.length - 1) : 50}%`,
    y: (value) => `${100 - (100 * value) / top}%`,
  };
}

function drawLine(line, runs, scale) {
  const all = runs.map((run, index) => ({ run, x: scale.x(index), y: scale.y(run.counts[line.key]) }));
  const points = all.filter(({ run }) => isOnLine(line, run));
  const strokes = points.slice(1).map(({ x, y }, index) => svg("line", { x1: points[index].x, y1: points[index].y, x2: x, y2: y }));
  const dotted = points.length <= MOST_DOTS ? points : [points.at(-1)];
  const dots = dotted.map(({ run, x, y }) => {
    const title = svg("title", {}, `${run.label}: ${number(run.counts[line.key])} ${line.words}`);
    return svg("circle", { cx: x, cy: y, r: line.radius }, title);
  });
  return svg("g", { class: line.key }, strokes, dots);
}

function drawAxes(runs, scale) {
  const levels = [0, scale.top / 2, scale.top].map((value) => [
    svg("line", { class: "grid", x1: 0, x2: "100%", y1: scale.y(value), y2: scale.y(value) }),
    svg("text", { x: -8, y: scale.y(value), dy: 4, "text-anchor": "end" }, number(value)),
  ]);
  const day = (run, x, anchor) => svg("text", { x, y: "100%", dy: 22, "text-anchor": anchor }, dayOf(run.at));
  if (runs.length === 1) return [levels, day(runs[0], "50%", "middle")];
  return [levels, day(runs[0], 0, "start"), day(runs.at(-1), "100%", "end")];
}

function drawValues(runs, scale) {
  const labels = runs.map(({ counts }, index) =>
    svg("text", { class: "value", x: scale.x(index), y: scale.y(counts.masked), dy: -11 }, number(counts.masked)),
  );
  return labels.length <= MOST_LABELS ? labels : [labels[0], labels.at(-1)];
}

function legendItem(line) {
  const marks = [svg("line", { x1: 0, x2: 32, y1: 7, y2: 7 }), svg("circle", { cx: 16, cy: 7, r: line.radius })];
  return html("li", {}, svg("svg", { class: line.key, width: 32, height: 14, "aria-hidden": true }, marks), line.words);
}

// Only the newest runs have their tests in the page.
export function runCount(run, key, text = number(run.counts[key])) {
  return run.hasEveryTest ? link({ view: "tests", run: `${run.number}-${key}` }, text) : text;
}

function describeChange(runs) {
  const [first, last] = [runs[0], runs.at(-1)];
  const change = last.counts.masked - first.counts.masked;
  const now = [runCount(last, "masked", counted(last.counts.masked, "masked test")), ` in ${last.label}`];
  if (runs.length === 1) return now;
  if (change === 0) return [now, `, as many as in ${first.label}`];
  return [now, ", ", html("b", {}, `${number(Math.abs(change))} ${change < 0 ? "fewer" : "more"}`), ` than in ${first.label}`];
}

function numbersTable(runs) {
  const cells = (run) => [
    [run.label, html("small", {}, dayOf(run.at), run.lifted && ", lifted")],
    ...["masked", "passing", "byRunner", "tests"].map((key) => runCount(run, key)),
  ];
  const headings = ["Run", "Masked", "Yet passing", "By the runner", "Tests"];
  return html("details", {}, html("summary", {}, "The numbers"), pagedTable(headings, [...runs].reverse(), cells, 10));
}

function chart([name, runs]) {
  const lines = LINES.filter((line) => runs.some((run) => isOnLine(line, run)));
  const scale = scaleOf(runs, lines);
  const drawing = [drawAxes(runs, scale), lines.map((line) => drawLine(line, runs, scale)), drawValues(runs, scale)];
  return html(
    "figure",
    {},
    html("figcaption", {}, report.environments.length > 1 && html("b", {}, `${name}: `), describeChange(runs)),
    html("div", { class: "plot" }, svg("svg", { role: "img", "aria-label": "A chart of the numbers below" }, drawing)),
    html("ul", { class: "legend" }, lines.map(legendItem)),
    numbersTable(runs),
  );
}

export function trendCharts() {
  const charts = groupsOf(report.runs, (run) => run.counts && run.chart);
  const uncounted = report.uncountedRuns;
  return [
    charts.length > 0 && pagedList(charts, chart, 2),
    charts.length + uncounted === 0 && aside("The history has no whole run."),
    uncounted > 0 && aside(`Left out, as this history cannot tell what was masked: ${counted(uncounted, "run")}.`),
  ];
}
