// Builds elements. A string always becomes a text node, so nothing that a user wrote can become markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child) node.append(child);
  }
  return node;
}

// An attribute that is a function is a listener. Children may be nested lists; those that are false or empty are left out.
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function refill(node, ...children) {
  node.replaceChildren();
  fill(node, {}, children);
}

export function joined(items, separator) {
  return items.filter(Boolean).map((item, index) => [index > 0 && separator, item]);
}

// Only these two schemes become links: another, such as javascript:, could do more than open a page.
const WEB_ADDRESS = /\b(https?:\/\/[^\s<>"'`]*[^\s<>"'`.,;:!?)\]}])/i;

export function withLinks(text) {
  return text.split(WEB_ADDRESS).map((part, index) => {
    const isAddress = index % 2 === 1;
    return isAddress ? html("a", { href: part, rel: "noreferrer" }, part) : part;
  });
}
