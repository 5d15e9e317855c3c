// Dots, written straight into the pixels. With no graphics card, 10,000 calls of `arc` would take
// longer than the display gives for one picture.

import { clamp } from "./dom.js";

const UNSELECTED_FADE = 0.8;
const ROWS = 2 ** 24; // more than any figure has, so that one number can hold a depth and a row

/** The dots' radius in points: smaller in a small panel or a crowd. */
export function dotRadius(count, [width, height], zoom) {
  const [short, long] = [Math.min(width, height), Math.max(width, height)];
  const side = Math.sqrt(short * Math.min(long, 2 * short) * zoom);
  return clamp((0.3 * side) / Math.sqrt(count), 1.1, 3.8);
}

/** The rows from back to front, with the selected ones before all others. */
function stacked(z, selected) {
  const keys = new Float64Array(z.length);
  for (let i = 0; i < z.length; i++) {
    keys[i] = Math.round((clamp(z[i], 0, 1) + (selected?.[i] ? 2 : 0)) * 65536) * ROWS + i;
  }
  return keys.sort().map((key) => key % ROWS);
}

/** Paint dots of RGBA `colors` over what the context holds. `radius` is in the page's pixels. */
export function paintDots(context, spots, colors, radius, selected, theme) {
  const { width, height } = context.canvas;
  const image = context.getImageData(0, 0, width, height);
  const density = context.getTransform().a;
  const color = [0, 0, 0, 0];
  for (const i of stacked(spots.z, selected)) {
    const fade = selected && !selected[i] ? UNSELECTED_FADE : spots.fade[i];
    for (let c = 0; c < 3; c++) {
      const lifted = colors[4 * i + c] + theme.lift * (255 - colors[4 * i + c]);
      color[c] = lifted + fade * (theme.paperBytes[c] - lifted);
    }
    color[3] = colors[4 * i + 3] / 255;
    stamp(image, density * spots.x[i] - 0.5, density * spots.y[i] - 0.5, density * radius, color);
  }
  context.putImageData(image, 0, 0);
}

/** Blend in one disc, whose rim is softened over a pixel. */
function stamp({ data, width, height }, x, y, radius, color) {
  const reach = radius + 0.5;
  const [left, right] = [Math.max(0, Math.ceil(x - reach)), Math.min(width - 1, x + reach)];
  const bottom = Math.min(height - 1, y + reach);
  for (let row = Math.max(0, Math.ceil(y - reach)); row <= bottom; row++) {
    for (let column = left; column <= right; column++) {
      const inside = reach - Math.sqrt((column - x) * (column - x) + (row - y) * (row - y));
      if (inside <= 0) continue;
      const cover = Math.min(inside, 1) * color[3];
      const at = 4 * (row * width + column);
      data[at] += cover * (color[0] - data[at]);
      data[at + 1] += cover * (color[1] - data[at + 1]);
      data[at + 2] += cover * (color[2] - data[at + 2]);
    }
  }
}
