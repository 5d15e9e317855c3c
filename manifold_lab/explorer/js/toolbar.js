// The buttons under the picture.

import { make } from "./dom.js";

// Each has its name, what it does, and its icon as an SVG path on a square of 16.
const TOOLS = {
  unroll: ["Unroll", "Carry the points from the data to each embedding", "M4.5 3v10l8-5z"],
  descend: ["Descent", "Play t-SNE's descent, from the eigenmaps start", "M4.5 3v10l8-5z"],
  lasso: [
    "Lasso",
    "Lasso: draw round points to select them. Shift + drag does it too",
    "M4 9.5C0 7 3 2.5 8.5 2.5s7.5 5.5 2 7.5c-2 .7-4.5.5-6.5-.5c2-1.5 3.5 3 -1 4.5",
  ],
  reset: ["Reset", "Reset the controls and the view", "M2.5 2.5v3.5h3.5M2.8 6a5.5 5.5 0 1 1-.2 3"],
  fullscreen: ["Full screen", "Full screen", "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4"],
  picture: ["Save the picture", "Save the picture, as PNG", "M2 3h12v10H2zM2 11l4-4 3 3 2-2 3 3"],
  coordinates: [
    "Save the coordinates",
    "Save the coordinates, as CSV",
    "M8 2v8M5 7l3 3 3-3M2.5 11v3h11v-3",
  ],
};

/** A button for each of the actions that is given, by name. */
export function makeTools(actions) {
  const names = Object.keys(TOOLS).filter((name) => actions[name]);
  return Object.fromEntries(names.map((name) => [name, tool(name, actions[name])]));
}

function tool(name, action) {
  const [label, title, path] = TOOLS[name];
  const button = make("button.tool", { type: "button", title, "aria-label": label });
  button.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${path}"/></svg>`;
  if (name === "unroll" || name === "descend") button.append(make("span", {}, label));
  button.onclick = () => action(button);
  return button;
}
