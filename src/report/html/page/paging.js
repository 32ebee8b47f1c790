// Long lists, of which only the start is laid out, since thousands of rows take a browser seconds.
import { html } from "./dom.js";
import { number } from "./words.js";

const MOST_PRINTED = 2000;
const LEAST_MORE = 20;

// Fills `holder` with a row for each of the first items, and gives a line that says how many are missing, with a button for more.
export function paged(holder, items, makeRow, pageSize) {
  const step = Math.max(LEAST_MORE, 2 * pageSize);
  const words = html("span");
  const button = html("button", { type: "button", click: showMore });
  const line = html("p", { class: "more", grow: growForPrint, shrink: () => show(shownOnScreen) }, words, button);
  let shownOnScreen = Math.min(pageSize, items.length);

  function show(count) {
    while (holder.children.length > count) holder.lastChild.remove();
    holder.append(...items.slice(holder.children.length, count).map(makeRow));
    const left = items.length - holder.children.length;
    line.hidden = left === 0;
    words.textContent = `${number(holder.children.length)} of ${number(items.length)} are shown.`;
    button.textContent = `Show ${number(Math.min(left, step))} more`;
  }

  function growForPrint() {
    show(Math.max(shownOnScreen, MOST_PRINTED));
  }

  // The button may vanish, so the focus goes on to the first new row.
  function showMore() {
    const first = shownOnScreen;
    shownOnScreen = Math.min(shownOnScreen + step, items.length);
    show(shownOnScreen);
    const target = holder.children[first].querySelector("a") ?? holder.children[first];
    if (!target.matches("a")) target.tabIndex = -1;
    target.focus();
  }

  show(shownOnScreen);
  return line;
}

export function pagedList(items, makeItem, pageSize) {
  const list = html("ul", { class: "items" });
  return [list, paged(list, items, (item) => html("li", {}, makeItem(item)), pageSize)];
}

// `makeCells` gives what each column has for an item. All columns but the first are for numbers.
export function pagedTable(headings, items, makeCells, pageSize) {
  const body = html("tbody");
  const head = html("thead", {}, html("tr", {}, headings.map((text) => html("th", { scope: "col" }, text))));
  const makeRow = (item) => html("tr", {}, makeCells(item).map((cell) => html("td", {}, cell)));
  return [html("table", { class: "figures" }, head, body), paged(body, items, makeRow, pageSize)];
}

// `change` is "grow" before printing, and "shrink" afterwards.
export function resizeLists(holder, change) {
  for (const line of holder.querySelectorAll(".more")) line.dispatchEvent(new Event(change));
}
