// The tests by two facets. Each square leads to its tests and their entries.
import { addressOf } from "./address.js";
import { html, joined, refill } from "./dom.js";
import { squareKey, wordsOf } from "./filters.js";
import { paged } from "./paging.js";
import { aside, chip, filterForm, heading } from "./parts.js";
import { number } from "./words.js";

const MAP_ROWS_AT_FIRST = 40;

const SQUARE_PARTS = [
  { key: "passing", sign: "✓", words: "passing", tone: "good" },
  { key: "failing", sign: "✗", words: "failing, expected or not", tone: "bad" },
  { key: "skipped", sign: "s", words: "skipped by an entry", tone: "skipped" },
  { key: "unrun", sign: "?", words: "not run, under no skip entry", tone: "plain" },
];

function toneOf(square) {
  if (square.failing) return square.passing ? "mixed" : "bad";
  if (square.skipped) return "skipped";
  return square.passing ? "good" : "plain";
}

function squareCell(map, row, square, column) {
  if (!square) return html("td");
  const parts = SQUARE_PARTS.filter(({ key }) => square[key]);
  const counts = parts.map(({ key, words }) => `${square[key]} ${words}`).join("; ");
  const label = `${row.name}, ${map.columnKey} ${column}: ${counts}`;
  const href = addressOf({ view: "tests", square: squareKey(map, row.name, column) });
  const signs = parts.map(({ key, sign }) => `${square[key]}${sign}`);
  // Voice control finds a link by the text that it shows.
  const name = `${label}, ${signs.join(" ")}`;
  const lines = joined(signs.map((text) => html("span", {}, text)), " ");
  const anchor = html("a", { href, title: label, "aria-label": name, "data-column": column, tabindex: -1 }, lines);
  return html("td", { class: toneOf(square) }, anchor);
}

function mapRow(map, row) {
  const squares = row.squares.map((square, index) => squareCell(map, row, square, map.columns[index]));
  return html("tr", {}, html("th", { scope: "row" }, row.name), squares);
}

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function moveByArrow(event) {
  if (!Object.hasOwn(ARROWS, event.key) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [down, right] = ARROWS[event.key];
  const { rows } = event.currentTarget;
  let cell = event.target.closest("td");
  do {
    cell = rows[cell.parentNode.sectionRowIndex + down]?.cells[cell.cellIndex + right];
  } while (cell && !cell.querySelector("a"));
  cell?.querySelector("a").focus();
}

// Tab stops at one square only, or it would take thousands of presses to get past them.
function keepOneStop(event) {
  event.currentTarget.querySelector("a[tabindex='0']").tabIndex = -1;
  event.target.tabIndex = 0;
}

function mapTable(map, rows) {
  const body = html("tbody", { keydown: moveByArrow, focusin: keepOneStop });
  const more = paged(body, rows, (row) => mapRow(map, row), MAP_ROWS_AT_FIRST);
  body.querySelector("a").tabIndex = 0;
  const columns = map.columns.map((name) => html("th", { scope: "col" }, html("span", {}, name)));
  const head = html("thead", {}, html("tr", {}, html("th", { scope: "col" }, map.rowKey), columns));
  return [html("div", { class: "scroll" }, html("table", { class: `heat by-${map.columnKey}` }, head, body)), more];
}

function mapLegend() {
  const items = SQUARE_PARTS.map(({ sign, words, tone }) => html("li", {}, chip(tone, sign), words));
  return html("ul", { class: "legend" }, items, html("li", {}, chip("mixed", "✓ ✗"), "some of each"));
}

function hasTrouble(row) {
  return row.squares.some((square) => square?.failing || square?.skipped);
}

export function mapTitle(map) {
  return `${map.rowKey} × ${map.columnKey}`;
}

export function heatMapView(map) {
  const title = heading("h1", mapTitle(map));
  if (map.whyEmpty) return { node: html("div", {}, title, aside(`Nothing to show: ${map.whyEmpty}.`)) };
  const options = [["", "All ops"], ["trouble", "With failing or skipped tests"]];
  const form = filterForm("Find an op", [{ key: "only", label: "Which ops", options }]);
  const status = html("p", { class: "tally", role: "status" });
  const holder = html("div", { class: "rows" });
  const about = aside(
    "Each square counts the newest result of its tests in each config, and opens them. The arrow keys move between squares. ",
    map.note && `${map.note}.`,
  );
  function update(state) {
    const words = wordsOf(state.q);
    const named = map.rows.filter((row) => words.every((word) => row.name.toLowerCase().includes(word)));
    const rows = state.only ? named.filter(hasTrouble) : named;
    form.update(state);
    status.textContent = `${number(rows.length)} of ${number(map.rows.length)} match`;
    refill(holder, rows.length > 0 && mapTable(map, rows));
  }
  return { node: html("div", {}, title, about, mapLegend(), form.node, status, holder), update };
}
