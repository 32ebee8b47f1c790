// Small things that several views show.
import { addressOf, amendAddress } from "./address.js";
import { html, joined, withLinks } from "./dom.js";
import { outcomeOf } from "./outcomes.js";
import { report } from "./report.js";

export function link(state, ...children) {
  return html("a", { href: addressOf(state) }, children);
}

export function entryLink(entry) {
  return link({ view: "entries", entry: entry.id }, entry.id);
}

// The suite is the same for many tests, so it steps back.
export function testName({ id }) {
  const end = id.split("[")[0].lastIndexOf("::");
  return end < 0 ? id : [html("span", { class: "suite" }, id.slice(0, end + "::".length)), id.slice(end + "::".length)];
}

export function testLink(test) {
  return link({ view: "tests", test: test.id }, testName(test));
}

export function heading(tag, ...children) {
  return html(tag, { tabindex: -1 }, children);
}

export function aside(...children) {
  return html("p", { class: "dim" }, children);
}

export function chip(tone, text) {
  return html("span", { class: `chip ${tone}` }, text);
}

const VERDICT_TONES = { passing: "mixed", partial: "mixed", flaky: "mixed", needed: "bad" };

export function verdictTone(name) {
  return report.verdictsByName.get(name).isStale ? "good" : (VERDICT_TONES[name] ?? "plain");
}

export function verdictChip(entry) {
  return chip(verdictTone(entry.verdict), entry.verdict);
}

// A sign for each of the last outcomes, oldest first.
export function strip(letters) {
  const outcomes = [...letters.slice(-10)].map(outcomeOf);
  const label = `Oldest first: ${outcomes.map((outcome) => outcome.word).join(", ")}`;
  const signs = outcomes.map((outcome) => html("span", { class: outcome.tone }, outcome.sign));
  return signs.length > 0 && html("span", { class: "strip", role: "img", "aria-label": label, title: label }, signs);
}

export function message(failure) {
  return html("pre", {}, withLinks(failure.message));
}

export function commandBox({ command, purpose }) {
  const code = html("code", {}, joined(command.split(" ").map((word) => html("span", {}, word)), " "));
  const button = html("button", { type: "button", "aria-live": "polite", click: copy, blur: reset }, "Copy");
  function reset() {
    button.textContent = "Copy";
  }
  async function copy() {
    try {
      await navigator.clipboard.writeText(command);
      button.textContent = "Copied";
    } catch {
      // A page that came over plain http may not write to the clipboard.
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
  }
  return html("div", { class: "command" }, html("div", {}, code, button), html("small", {}, purpose));
}

// Pairs of a term and what it is. A pair without the second is left out.
export function facts(pairs) {
  const given = pairs.filter(([, value]) => value);
  return html("dl", {}, given.map(([term, value]) => [html("dt", {}, term), html("dd", {}, value)]));
}

// A search field and some menus, each of which stands for a key of the address. A menu has a `key`, a `label` and `options`.
export function filterForm(placeholder, menus) {
  const amend = (event) => amendAddress({ [event.target.name]: event.target.value });
  const search = html("input", { type: "search", name: "q", "aria-label": placeholder, placeholder, input: amend });
  const selects = menus.map(({ key, label, options }) => {
    const items = options.map(([value, text]) => html("option", { value }, text));
    return html("select", { name: key, "aria-label": label, change: amend }, items);
  });
  const node = html("form", { role: "search", autocomplete: "off", submit: (event) => event.preventDefault() }, search, selects);
  function update(state) {
    for (const field of [search, ...selects]) {
      const value = state[field.name] ?? "";
      if (field.value !== value) field.value = value;
    }
  }
  return { node, update };
}
