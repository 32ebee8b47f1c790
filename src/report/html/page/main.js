// Shows the view that the address names, and keeps the focus where a reader expects it.
import { addressOf, readAddress } from "./address.js";
import { html, joined, refill } from "./dom.js";
import { entriesView } from "./entries_view.js";
import { heatMapView, mapTitle } from "./heat_map.js";
import { overviewView } from "./overview.js";
import { resizeLists } from "./paging.js";
import { loadReport, report } from "./report.js";
import { runsView } from "./runs_view.js";
import { testsView } from "./tests_view.js";
import { minuteOf, shortCommit } from "./words.js";

// A view has a `node`. Its `update`, if it has one, takes the address, and may give the element that should have the focus.
function listTabs() {
  const maps = report.maps.map((map) => ({ name: map.columnKey, title: mapTitle(map), make: () => heatMapView(map) }));
  const tabs = [
    { name: "overview", title: "Overview", make: overviewView },
    { name: "entries", title: "Entries", make: entriesView },
    { name: "tests", title: "Tests", make: testsView },
    ...maps,
    { name: "runs", title: "Runs", make: runsView },
  ];
  return tabs.map((tab) => ({ ...tab, anchor: html("a", { href: addressOf({ view: tab.name }) }, tab.title) }));
}

function origin() {
  const newest = report.runs.at(-1);
  const code = report.commit && ` at ${report.branch ? `${report.branch} ` : ""}${shortCommit(report.commit)}`;
  const run = newest && [`Newest run: ${minuteOf(newest.at)}`, newest.traits && ` (${newest.traits})`];
  return html("p", { class: "origin" }, joined([[`Made ${minuteOf(report.madeAt)}`, code], run], " · "));
}

function followAddress(tabs, main) {
  const pageTitle = document.title;
  let shownTab;
  let view;
  function show() {
    const state = readAddress();
    const tab = tabs.find(({ name }) => name === state.view) ?? tabs[0];
    const isFirst = !shownTab;
    const isNew = tab !== shownTab;
    const focused = document.activeElement;
    if (isNew) {
      shownTab = tab;
      view = tab.make();
      refill(main, view.node);
      for (const each of tabs) each.anchor.setAttribute("aria-current", each === tab ? "page" : "false");
      document.title = `${tab.title} · ${pageTitle}`;
      scrollTo(0, 0);
    }
    const wanted = view.update?.(state);
    const isFocusLost = !isFirst && (isNew || !focused.isConnected);
    if (wanted) wanted.focus();
    else if (isFocusLost) main.querySelector("h1").focus();
  }
  addEventListener("hashchange", show);
  show();
}

// Paper has no "Show more", and the overview on paper ends with the entries.
function preparePrinting(main) {
  const appendix = html("div", { class: "appendix" });
  addEventListener("beforeprint", () => {
    if (main.querySelector(".cards")) {
      const entries = entriesView();
      entries.update({ view: "entries" });
      refill(appendix, entries.node);
      main.append(appendix);
    }
    for (const rows of main.querySelectorAll(".rows, .detail")) resizeLists(rows, "grow");
  });
  addEventListener("afterprint", () => {
    appendix.remove();
    resizeLists(main, "shrink");
  });
}

async function start() {
  const main = document.querySelector("main");
  try {
    await loadReport();
  } catch (error) {
    refill(main, html("h1", {}, "This report cannot be read"), `The file is damaged, or this browser is too old: ${error.message}`);
    return;
  }
  const tabs = listTabs();
  document.querySelector("header").append(html("nav", { "aria-label": "Views" }, tabs.map((tab) => tab.anchor)), origin());
  followAddress(tabs, main);
  preparePrinting(main);
}

addEventListener("DOMContentLoaded", start);
