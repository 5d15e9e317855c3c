// One panel: a title, a caption, and two canvases. The upper holds only what follows the pointer,
// so that pointing never repaints the dots.

import { between, isSolid, project, snapshots } from "./camera.js";
import { clamp, make, write } from "./dom.js";
import { dotRadius, paintDots } from "./dots.js";
import { showKey } from "./key.js";
import { paintMarks } from "./marks.js";

const GLIDE = 450; // milliseconds
const UNROLL = { back: 500, rest: 500, open: 2800 };
const DESCENT = 5000;
const REACH = 18; // pixels within which the pointer finds a dot
const MOST_ZOOM = 1000;
const KEYS =
  "Arrow keys turn or move it, + and − zoom, 0 resets. N and P go through the points; " +
  "Enter picks one, Space selects it, Escape clears.";

const eased = (share) => (1 - Math.cos(Math.PI * clamp(share, 0, 1))) / 2;

export class Panel {
  /** `figure` has what the panels share: the frame, the theme, the selection, the pointed row. */
  constructor(figure, name) {
    Object.assign(this, { figure, name });
    this.title = make("div.title", {}, make("b"), make("span"));
    this.caption = make("div.caption");
    this.refusal = make("div.refusal");
    this.key = make("div.key");
    this.layers = [make("canvas"), make("canvas")];
    const described = { role: "img", tabindex: 0, "aria-description": KEYS };
    this.plot = make("div.plot", described, ...this.layers);
    this.node = make("div.panel", {}, this.title, this.plot, this.refusal, this.key, this.caption);
    this.size = [0, 0];
    this.home();
    new ResizeObserver(([{ contentRect }]) => {
      this.size = [contentRect.width, contentRect.height];
      this.paint(performance.now());
    }).observe(this.plot);
  }

  home() {
    this.move({ camera: this.figure.about.camera, zoom: 1, pan: [0, 0] });
  }

  move(change) {
    this.pose = { ...this.pose, ...change };
    this.node.classList.toggle("ml-zoomed", this.pose.zoom > 1);
    this.figure.repaint([this]);
  }

  /** Zoom by a factor, holding one pixel still. The picture cannot be pushed out of sight. */
  zoomAt(pixel, factor, shift = [0, 0]) {
    const zoom = clamp(this.pose.zoom * factor, 1, MOST_ZOOM);
    const pan = this.pose.pan.map((old, axis) => {
      const held = pixel[axis] / this.size[axis] - 0.5;
      const moved = held + ((old - held) * zoom) / this.pose.zoom + shift[axis] / this.size[axis];
      return clamp(moved, (1 - zoom) / 2, (zoom - 1) / 2);
    });
    this.move({ zoom, pan });
  }

  show(view, glide) {
    const [from, start] = [this.spots, performance.now()];
    const glides = glide && view.points && from?.x.length === view.points.places.shape[0];
    this.motion = glides && {
      end: start + GLIDE,
      at: (now, to) => between(from, to, eased((now - start) / GLIDE)),
    };
    this.view = view;
    const [, name, settings] = view.title.match(/^(.*?)(?:, (\w+ = .*))?$/s);
    write(this.title.firstChild, settings ? `${name}\u2002` : name);
    write(this.title.lastChild, settings ?? "");
    write(this.caption, view.caption);
    write(this.refusal, view.refusal);
    showKey(this.key, view.key);
    this.plot.ariaLabel = [view.title || this.name, view.caption || view.refusal].join(". ");
    this.node.classList.toggle("ml-bare", !view.title); // a user's own panel brings its own words
    this.node.classList.toggle("ml-solid", isSolid(view));
  }

  /** Take the points back to the data, seen by this camera, and from there to their places. */
  unroll(camera) {
    const opens = performance.now() + UNROLL.back + UNROLL.rest;
    const data = project(this.figure.about.input, { camera, zoom: 1, pan: [0, 0] }, this.size);
    const share = (now) =>
      eased((opens - UNROLL.rest - now) / UNROLL.back) + eased((now - opens) / UNROLL.open);
    this.motion = { end: opens + UNROLL.open, at: (now, to) => between(data, to, share(now)) };
    this.figure.repaint([this]);
  }

  /** Play the states through which the points came to their places. */
  descend() {
    const [start, states] = [performance.now() + UNROLL.rest, snapshots(this.view)];
    const at = (now, to) => {
      const step = clamp((now - start) / DESCENT, 0, 1) * (states.length - 1);
      const seen = (i) => (i < states.length - 1 ? project(states[i], this.pose, this.size) : to);
      return between(seen(Math.floor(step)), seen(Math.floor(step) + 1), step % 1);
    };
    this.motion = { end: start + DESCENT, at };
    this.figure.repaint([this]);
  }

  get linked() {
    return Boolean(this.spots && this.view.points?.linked);
  }

  /** The row drawn nearest to a pixel, or null if none is close. */
  rowAt([x, y]) {
    let [best, least] = [null, REACH ** 2];
    for (let i = 0; this.linked && i < this.spots.x.length; i++) {
      const gap = (this.spots.x[i] - x) ** 2 + (this.spots.y[i] - y) ** 2;
      if (gap < least) [best, least] = [i, gap];
    }
    return best;
  }

  rowsInLasso() {
    const context = this.layers[1].getContext("2d");
    const { a: density } = context.getTransform();
    const { x, y } = this.spots;
    const inside = (i) => context.isPointInPath(this.lasso, density * x[i], density * y[i]);
    return [...x.keys()].filter(inside);
  }

  paint(now) {
    const { view, pose, size } = this;
    const { frame, about, theme, selected } = this.figure;
    if (!(view && theme && size[0] && size[1])) return;
    const context = this.context(0);
    context.fillStyle = theme.paper;
    context.fillRect(0, 0, size[0] + 1, size[1] + 1);
    this.spots = view.limits ? project(view, pose, size) : null;
    if (this.spots && now < this.motion?.end) {
      this.spots = this.motion.at(now, this.spots);
      this.figure.repaint([this]);
    }
    if (this.spots) {
      const colors = view.points?.colors ?? frame.colors;
      const on = { view, spots: this.spots, colors, about, theme, ...pose };
      const behind = (mark) => mark.behind || mark.kind === "Image";
      const tripod = isSolid(view) ? [{ kind: "Tripod", height: size[1] }] : [];
      paintMarks(context, view.marks.filter(behind), on);
      if (view.points?.scale) {
        const inPoints = size.map((pixels) => pixels / theme.point);
        const radius = view.points.scale * dotRadius(on.spots.x.length, inPoints, pose.zoom);
        paintDots(context, on.spots, colors, radius * theme.point, this.linked && selected, theme);
      } else if (this.linked && selected) {
        const points = [...selected.keys()].filter((row) => selected[row]);
        paintMarks(context, [{ kind: "Rings", points, color: "black", size: 5, width: 0.7 }], on);
      }
      paintMarks(context, [...view.marks.filter((mark) => !behind(mark)), ...tripod], on);
    }
    this.paintPointer();
  }

  paintPointer() {
    const { theme, pointerMarks } = this.figure;
    const wanted = Boolean(this.lasso) || this.figure.pointed !== null;
    if (!wanted && this.layers[1].hidden) return; // an empty layer would still cost time
    this.layers[1].hidden = !wanted;
    const context = this.context(1);
    context.clearRect(0, 0, this.size[0] + 1, this.size[1] + 1);
    if (this.linked) paintMarks(context, pointerMarks(), { spots: this.spots, theme });
    if (this.lasso) {
      Object.assign(context, { fillStyle: "#2a6fbb22", strokeStyle: theme.ink, lineWidth: 1 });
      context.fill(this.lasso);
      context.stroke(this.lasso);
    }
  }

  /** A layer's context, as fine as the screen, and measured in the page's pixels. */
  context(layer) {
    const canvas = this.layers[layer];
    const [width, height] = this.size.map((pixels) => Math.ceil(pixels * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d", { willReadFrequently: layer === 0 });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    return context;
  }
}
