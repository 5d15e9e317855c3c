// What the colours mean: a legend of every class, or a bar for a quantity.

import { make } from "./dom.js";

const lifted = (color) => `color-mix(in srgb, ${color}, white var(--ml-lift, 0%))`;

/** Fill an element with a key, or empty it. */
export function showKey(node, key) {
  const signature = JSON.stringify(key ?? null);
  if (node.signature === signature) return;
  node.signature = signature;
  const title = key?.title ? [make("span.key-title", {}, key.title)] : [];
  node.replaceChildren(
    ...title,
    ...(!key ? [] : key.kind === "Legend" ? classes(key) : [bar(key)]),
  );
}

function classes({ names, colors }) {
  return names.map((name, i) =>
    make("span.class", {}, make("i", { style: `background: ${lifted(colors[i])}` }), name),
  );
}

function bar({ colors, ticks }) {
  const ramp = `background: linear-gradient(to right, ${colors.map(lifted).join()})`;
  const labels = ticks.map(([share, text]) =>
    make("span", { style: `left: ${100 * share}%` }, text),
  );
  return make("span.bar", {}, make("i", { style: ramp }), ...labels);
}
