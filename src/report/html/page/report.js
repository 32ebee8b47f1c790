// Filters the tables of the HTML report. Without this script the page shows every row.
"use strict";

const MORE_ROWS = 500;

// A section's form filters its table: by words in the cells that `data-search` selects, and by each row's `data-kind`.
function attachFilter(form) {
  const section = form.closest("section");
  const [input, select, output, more] = ["input", "select", "output", "button"].map((tag) => section.querySelector(tag));
  const rows = Array.from(section.querySelectorAll("tbody tr"), (element) => ({
    element,
    kind: element.dataset.kind,
    text: Array.from(element.querySelectorAll(form.dataset.search), (cell) => cell.textContent).join(" ").toLowerCase(),
  }));
  const pageSize = Number(form.dataset.page ?? Infinity);
  let limit;

  function show(newLimit) {
    limit = newLimit;
    const words = input.value.toLowerCase().split(/\s+/);
    const kinds = select.value.split(" ");
    let matched = 0;
    for (const { element, kind, text } of rows) {
      const matches = (!select.value || kinds.includes(kind)) && words.every((word) => text.includes(word));
      if (matches) matched++;
      element.toggleAttribute("hidden", !matches || matched > limit);
    }
    output.value = `${matched} of ${rows.length} match` + (matched > limit ? `; the first ${limit} are shown` : "");
    if (more) {
      more.hidden = matched <= limit;
      more.textContent = `Show ${Math.min(matched - limit, MORE_ROWS)} more`;
    }
  }

  input.addEventListener("input", () => show(pageSize));
  select.addEventListener("change", () => show(pageSize));
  form.addEventListener("submit", (event) => event.preventDefault());
  more?.addEventListener("click", () => show(limit + MORE_ROWS));
  // Not at once: on going back, the browser refills the form after this script has run.
  window.addEventListener("pageshow", () => show(pageSize));
}

document.querySelectorAll("form").forEach(attachFilter);

for (const link of document.querySelectorAll("a[data-verdict]")) {
  link.addEventListener("click", () => {
    const select = document.querySelector("#entries select");
    document.querySelector("#entries input").value = "";
    select.value = link.dataset.verdict;
    select.dispatchEvent(new Event("change"));
  });
}
