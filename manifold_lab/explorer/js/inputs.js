// The controls of a saved page, as plain HTML. Each shows one of a list of options, by its number.

import { make } from "./dom.js";

function slider({ label, options }, choose) {
  const input = make("input", { type: "range", max: options.length - 1, "aria-label": label });
  const readout = make("b");
  input.oninput = () => choose(input.valueAsNumber);
  const show = (at) => {
    input.value = at;
    readout.textContent = input.ariaValueText = options[at];
  };
  return { node: make("label.slider", {}, label, input, readout), show };
}

function menu({ label, options }, choose) {
  const select = make("select", {}, ...options.map((option) => make("option", {}, option)));
  select.onchange = () => choose(select.selectedIndex);
  const show = (at) => {
    select.selectedIndex = at;
  };
  return { node: make("label.menu", {}, label, select), show };
}

function toggle({ label, tooltip }, choose) {
  const node = make("button", { type: "button", title: tooltip }, label);
  node.onclick = () => choose(node.ariaPressed === "true" ? 0 : 1);
  return { node, show: (at) => node.setAttribute("aria-pressed", at === 1) };
}

/** An input's element, and a function that moves it. It calls `choose` when a reader does. */
export function makeInput(control, choose) {
  return { slider, menu, switch: toggle }[control.kind](control, choose);
}
