// What the mouse, fingers and keys do to a panel. A plain wheel or an upward swipe is left to the
// page, so that a figure never traps its scrolling.

import { isSolid } from "./camera.js";
import { clamp } from "./dom.js";

const DEGREES_PER_PIXEL = 0.5;
const CLICK_SLACK = 4; // pixels that a press may wander and still be a click
const ARROWS = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] };

const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** Turn a 3-D panel; move any other, or any at all if `pans`. */
function drag(panel, [dx, dy], pans) {
  if (pans || !isSolid(panel.view)) return panel.zoomAt([0, 0], 1, [dx, dy]);
  const [azimuth, elevation] = panel.pose.camera;
  const tilt = clamp(elevation + DEGREES_PER_PIXEL * dy, -90, 90);
  panel.move({ camera: [azimuth - DEGREES_PER_PIXEL * dx, tilt] });
}

export function followPointer(panel, figure) {
  const { plot } = panel;
  const down = new Map(); // the last pixel of each finger or button that is down
  let pressed = null; // where a press began, for as long as it may be a click
  const pixel = (event) => {
    const box = plot.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };

  plot.onpointerdown = (event) => {
    if (event.button) return;
    plot.setPointerCapture(event.pointerId);
    down.set(event.pointerId, pixel(event));
    pressed = down.size === 1 ? pixel(event) : null;
    const lassoes = pressed && panel.linked && (event.shiftKey || figure.lassoing());
    panel.lasso = lassoes ? new Path2D(`M${pressed.join()}`) : null;
  };
  plot.onpointermove = (event) => {
    const [at, from] = [pixel(event), down.get(event.pointerId)];
    if (!from) return figure.point(panel.rowAt(at), panel);
    if (pressed && apart(at, pressed) < CLICK_SLACK) return;
    pressed = null;
    down.set(event.pointerId, at);
    figure.point(null);
    const other = [...down.values()].find((finger) => finger !== at);
    if (other) panel.zoomAt(other, apart(at, other) / (apart(from, other) || 1));
    else if (!panel.lasso) drag(panel, [at[0] - from[0], at[1] - from[1]], event.altKey);
    else {
      panel.lasso.lineTo(...at);
      panel.paintPointer();
    }
  };
  plot.onpointerup = plot.onpointercancel = (event) => {
    if (!down.delete(event.pointerId)) return;
    if (event.type === "pointerup" && pressed) figure.click(panel.rowAt(pressed), panel);
    else if (event.type === "pointerup" && panel.lasso) figure.select(panel.rowsInLasso());
    else figure.turned();
    panel.lasso = null;
    panel.paintPointer();
  };
  plot.onpointerleave = (event) => event.pointerType === "touch" || figure.point(null);
  plot.onmousedown = (event) => event.shiftKey && event.stopPropagation(); // Jupyter selects cells
  plot.ondblclick = () => panel.move({ zoom: 1, pan: [0, 0] });
  plot.onwheel = (event) => {
    if (!(event.ctrlKey || event.metaKey)) return; // a pinch on a trackpad comes with Ctrl
    event.preventDefault();
    figure.point(null);
    panel.zoomAt(pixel(event), Math.exp(-clamp(event.deltaY, -30, 30) / 100));
  };
}

export function followKeys(panel, figure) {
  const zoom = (factor) => panel.zoomAt([panel.size[0] / 2, panel.size[1] / 2], factor);
  const step = (by) => {
    const count = figure.about.labels.length;
    if (panel.linked)
      figure.point(((figure.pointed ?? (by > 0 ? -1 : 0)) + by + count) % count, panel);
  };
  const actions = {
    "+": () => zoom(1.25),
    "=": () => zoom(1.25),
    "-": () => zoom(0.8),
    0: () => panel.home(),
    n: () => step(1),
    p: () => step(-1),
    Enter: () => figure.click(figure.pointed, panel),
    " ": () => figure.toggle(figure.pointed),
    Escape: () => figure.click(null),
  };
  panel.plot.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    const action = arrow ? () => drag(panel, arrow, event.altKey) : actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter"))
      return;
    event.preventDefault();
    action();
    figure.turned();
  };
  panel.plot.onblur = () => figure.point(null);
}
