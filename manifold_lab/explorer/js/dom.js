// Small helpers for making elements. Users' words only ever become text nodes.

/** An element of class "ml-NAME", from "tag.NAME", with attributes and children. */
export function make(selector, attributes = {}, ...children) {
  const [tag, name] = selector.split(".");
  const node = document.createElement(tag);
  if (name) node.className = `ml-${name}`;
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children);
  return node;
}

/** Change an element's words, unless they are the same: that would cost a new layout. */
export function write(node, words) {
  if (node.textContent !== words) node.textContent = words;
}

export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}
