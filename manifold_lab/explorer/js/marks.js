// One painter for each kind of mark in views/marks.py. Each takes the context, the mark, and
// `on`: the panel's {view, spots, colors, camera, about, theme}.

import { rotation, turn } from "./camera.js";

const TAU = 2 * Math.PI;
const BATCH = 64; // segments to a stroke: one path that crosses itself thousands of times is slow

function Segments(context, { pairs, color, width, alpha, dashed }, { spots, theme }) {
  const [wanted, hair] = [width * theme.point, 1 / context.getTransform().a];
  context.lineWidth = wanted < 1.5 * hair ? hair : wanted; // one-pixel lines are much the quickest
  context.globalAlpha = Math.min(1, (alpha * wanted) / context.lineWidth);
  context.strokeStyle = theme.color(color);
  context.setLineDash(dashed ? [4 * wanted, 2 * wanted] : []);
  for (let start = 0; start < pairs.length; start += 2 * BATCH) {
    context.beginPath();
    for (let at = start; at < Math.min(pairs.length, start + 2 * BATCH); at += 2) {
      context.moveTo(spots.x[pairs[at]], spots.y[pairs[at]]);
      context.lineTo(spots.x[pairs[at + 1]], spots.y[pairs[at + 1]]);
    }
    context.stroke();
  }
}

function Rings(context, { points, color, size, width, fill }, { spots, theme }) {
  context.lineWidth = width * theme.point;
  context.strokeStyle = theme.color(color);
  context.fillStyle = theme.color(fill ?? "transparent");
  for (const i of points) {
    context.beginPath();
    context.arc(spots.x[i], spots.y[i], (size * theme.point) / 2, 0, TAU);
    context.fill();
    context.stroke();
  }
}

function Ellipses(context, { points, axes }, { spots, camera, theme }) {
  const [right, up] = turn(axes, camera).map((seen, a) => seen.map((v) => v * spots.scale[a]));
  const [circle, all] = [new Path2D(), new Path2D()];
  circle.arc(0, 0, 1, 0, TAU);
  points.forEach((i, n) => {
    const [a, b, c, d] = [right[2 * n], up[2 * n], right[2 * n + 1], up[2 * n + 1]];
    all.addPath(circle, { a, b, c, d, e: spots.x[i], f: spots.y[i] });
  });
  Object.assign(context, { fillStyle: theme.paper, strokeStyle: theme.ink, globalAlpha: 0.4 });
  context.fill(all);
  Object.assign(context, { globalAlpha: 1, lineWidth: 0.8 * theme.point });
  context.stroke(all);
}

function Thumbnails(context, { points, height }, { spots, colors, about, zoom }) {
  if (!about.images) return;
  const high = Math.abs(height * spots.scale[1]) / Math.sqrt(zoom);
  const wide = (high * about.images.shape[2]) / about.images.shape[1];
  for (const i of points) {
    const [left, top] = [spots.x[i] - wide / 2, spots.y[i] - high / 2];
    context.fillStyle = `rgb(${colors.subarray(4 * i, 4 * i + 3).join()})`;
    context.fillRect(left, top, wide, high);
    context.drawImage(pictureOf(about, i), left + 1.5, top + 1.5, wide - 3, high - 3);
  }
}

function Pixels(context, { pixels, smooth }, { spots, view }) {
  const box = boxOf(spots, view.limits);
  context.imageSmoothingEnabled = smooth || box[2] * context.getTransform().a < pixels.width;
  context.imageSmoothingQuality = "high";
  context.drawImage(pixels, ...box);
}

function Bars(context, { boxes, color }, { spots, theme }) {
  context.fillStyle = theme.color(color);
  for (let at = 0; at < boxes.length; at += 4) {
    context.fillRect(...boxOf(spots, boxes.subarray(at, at + 4)));
  }
}

function Words(context, { text, x, y, color, size, upright, backed }, { spots, theme }) {
  const high = size * theme.point;
  context.translate(...spots.place(x, y));
  context.rotate(upright ? 0 : -TAU / 4);
  Object.assign(context, { textAlign: "center", textBaseline: "middle", fillStyle: theme.paper });
  context.font = `${high}px ${theme.font}`;
  const wide = context.measureText(text).width + 4;
  if (backed) context.fillRect(-wide / 2, -0.6 * high, wide, 1.2 * high);
  context.fillStyle = theme.color(color);
  context.fillText(text, 0, 0);
}

/** Three short axes in the corner, which show that the panel has depth and how it is turned. */
function Tripod(context, { height }, { camera, theme }) {
  const [[right, up], arm] = [rotation(camera), 11 * theme.point];
  context.translate(1.3 * arm, height - 1.3 * arm);
  context.strokeStyle = theme.muted;
  context.beginPath();
  for (const axis of [0, 1, 2]) {
    context.moveTo(0, 0);
    context.lineTo(arm * right[axis], -arm * up[axis]);
  }
  context.stroke();
}

const PAINTERS = {
  Segments,
  Rings,
  Ellipses,
  Thumbnails,
  Bars,
  Tripod,
  Image: Pixels,
  Text: Words,
};

export function paintMarks(context, marks, on) {
  for (const mark of marks) {
    context.save();
    PAINTERS[mark.kind](context, mark, on);
    context.restore();
  }
}

function boxOf(spots, [left, bottom, right, top]) {
  const [[x0, y0], [x1, y1]] = [spots.place(left, top), spots.place(right, bottom)];
  return [x0, y0, x1 - x0, y1 - y0];
}

/** A row's picture, on a canvas that is made when it is first wanted. */
export function pictureOf(about, row) {
  about.canvases ??= [];
  if (!about.canvases[row]) {
    const [, height, width, bands = 1] = about.images.shape;
    const image = new ImageData(width, height);
    const byte = (pixel, band) => about.images[(row * width * height + pixel) * bands + band];
    image.data.set(image.data.map((_, at) => (at % 4 < 3 ? byte(at >> 2, (at % 4) % bands) : 255)));
    about.canvases[row] = Object.assign(document.createElement("canvas"), { width, height });
    about.canvases[row].getContext("2d").putImageData(image, 0, 0);
  }
  return about.canvases[row];
}
