// A list that can be filtered, beside the item that is open. The views of entries and of tests are such.
import { addressOf } from "./address.js";
import { html, refill } from "./dom.js";
import { filtered } from "./filters.js";
import { pagedList } from "./paging.js";
import { aside, filterForm, heading, link } from "./parts.js";
import { number } from "./words.js";

const ROWS_AT_FIRST = 25;

// The filters that the form has no field for. Each is a link that drops it.
function activeFilters(filters, state) {
  const keys = Object.keys(filters).filter((key) => state[key] && filters[key].label);
  return keys.map((key) => {
    const label = filters[key].label(state[key]);
    const href = addressOf({ ...state, [key]: "" });
    return html("a", { class: "filter", href, "aria-label": `${label}: drop this filter` }, html("span", {}, label), " ×");
  });
}

// `kind` has the `title`, the `key` of the address that names the open item, the `items`, `filters`, `placeholder` and `menus`,
// and the functions `sort`, `row` and `detail`. It may have `name`, for more than an item's id, and `summary`, for above the rows.
export function listView(kind) {
  const form = filterForm(kind.placeholder, kind.menus);
  const status = html("span", { role: "status" });
  const filters = html("span", { class: "filters" });
  const rows = html("div", { class: "rows" });
  const detail = html("section", { class: "detail", "aria-label": `The open ${kind.key}` });
  const title = heading("h1", kind.title);
  const list = html("div", { class: "list" }, title, form.node, html("p", { class: "tally" }, status, filters), rows);
  const node = html("div", { class: "split" }, list, detail);
  const nameOf = kind.name ?? ((item) => item.id);
  let listedAddress;
  let openId;

  function showRows(state) {
    const items = kind.sort(filtered(kind.items, kind.filters, state), state);
    const opener = (item) => {
      const href = addressOf({ ...state, [kind.key]: item.id });
      return html("a", { class: "opener", href, "aria-current": item.id === openId }, nameOf(item));
    };
    status.textContent = `${number(items.length)} of ${number(kind.items.length)} match`;
    refill(filters, activeFilters(kind.filters, state));
    refill(rows, kind.summary?.(items, state), pagedList(items, (item) => kind.row(item, opener(item)), ROWS_AT_FIRST));
  }

  function showDetail() {
    const item = kind.items.find((each) => each.id === openId);
    const found = item && [heading("h2", nameOf(item)), kind.detail(item)];
    const missing = [heading("h2", openId), aside(`This report has no such ${kind.key}.`)];
    refill(detail, link({}, "← Back to the list"), found ?? missing);
    detail.scrollTop = 0;
  }

  function openerOf(id) {
    return [...rows.querySelectorAll(".opener")].find((opener) => opener.textContent === id);
  }

  // Gives the element that should have the focus, if that has to move.
  function update(state) {
    const { [kind.key]: id, ...listState } = state;
    const closedId = openId;
    openId = id;
    form.update(state);
    if (listedAddress !== addressOf(listState)) showRows(listState);
    listedAddress = addressOf(listState);
    if (openId && openId !== closedId) showDetail();
    detail.firstChild?.setAttribute("href", listedAddress);
    detail.hidden = !openId;
    node.classList.toggle("open", Boolean(openId));
    if (openId === closedId) return undefined;
    openerOf(closedId)?.setAttribute("aria-current", false);
    openerOf(openId)?.setAttribute("aria-current", true);
    return openId ? detail.querySelector("h2") : (openerOf(closedId) ?? title);
  }

  return { node, update };
}
