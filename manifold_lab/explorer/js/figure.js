// The picture under the controls: its panels, key, tools and notes, and what the panels share.
// It knows nothing of where frames come from: widget.js asks a kernel, and page.js reads a table.

import { fillCard, placeCard } from "./card.js";
import { make, write } from "./dom.js";
import { followKeys, followPointer } from "./gestures.js";
import { showKey } from "./key.js";
import { Panel } from "./panel.js";
import { themeOf } from "./theme.js";
import { makeTools } from "./toolbar.js";

const HINT = "Drag to turn or move · Ctrl + scroll to zoom · Shift + drag to select";
const POINTED = "#d7191c";

export class Figure {
  panels = new Map();
  dirty = new Set();
  selected = null; // or a flag for each row
  pointed = null;

  /** `host` may have selected(rows), picked(row), turned(cameras), reset, picture, coordinates. */
  constructor(element, host) {
    this.host = host;
    this.tools = makeTools({
      ...host,
      unroll: () => this.unroll(),
      descend: () => this.descend(),
      lasso: (button) =>
        button.setAttribute("aria-pressed", this.node.classList.toggle("ml-lasso")),
      reset: () => this.reset(),
      fullscreen: document.fullscreenEnabled && (() => this.fullScreen()),
    });
    this.grid = make("div.grid");
    this.key = make("div.key");
    this.count = make("button.count", { type: "button", title: "Clear the selection" });
    this.count.onclick = () => this.select([]);
    this.notes = make("div.notes", { "data-hint": HINT });
    this.status = make("div.status", { role: "status" }, make("span"));
    this.card = make("div.card", { "aria-live": "polite" });
    const tools = make("div.tools", {}, this.count, ...Object.values(this.tools));
    const footer = make("div.footer", {}, this.key, tools);
    this.node = make("div.figure", {}, this.status, this.grid, footer, this.notes, this.card);
    element.append(this.node);
    new ResizeObserver(() => this.restyle()).observe(this.node);
  }

  /** Draw a frame. `about` describes its rows. */
  show(frame, about, glide) {
    if (frame === this.frame) return;
    if (about.labels.length !== this.about?.labels.length) this.point(null);
    Object.assign(this, { frame, about });
    this.arrange(frame.rows);
    for (const [i, panel] of this.shown.entries()) panel.show(frame.views[i], glide);
    showKey(this.key, frame.key);
    this.showNotes(frame.notes.join("\n"));
    this.node.classList.toggle("ml-tall", frame.tall);
    this.tools.unroll.hidden = !frame.embeddings.length;
    this.tools.descend.hidden = !frame.views.some((view) => view.path);
    if (this.tools.coordinates) this.tools.coordinates.hidden = !frame.embeddings.length;
    if (!this.theme) this.restyle();
    this.repaint();
  }

  /** The notes' room grows as they need, but never shrinks: the page below would jump to and fro. */
  showNotes(text) {
    if (text === this.notes.textContent) return;
    if (this.notes.offsetHeight) this.notes.style.minHeight = `${this.notes.offsetHeight}px`;
    this.notes.textContent = text;
  }

  /** Say why the picture does not follow the controls: "working", "failed", "stopped", or "". */
  say(state, words = "") {
    if (this.node.dataset.state !== state) this.node.dataset.state = state;
    this.grid.ariaBusy = state === "working";
    write(this.status.firstChild, words);
  }

  /** Lay out rows of panels' names. A panel that comes back has the pose that it had. */
  arrange(rows) {
    if (JSON.stringify(rows) === this.layout) return;
    this.layout = JSON.stringify(rows);
    const panels = rows.map((row) => row.map((name) => this.panels.get(name) ?? this.add(name)));
    this.shown = panels.flat();
    this.grid.replaceChildren(
      ...panels.map((row) => make("div.row", {}, ...row.map((p) => p.node))),
    );
    this.grid.style.setProperty("--ml-rows", rows.length);
  }

  add(name) {
    const panel = new Panel(this, name);
    followPointer(panel, this);
    followKeys(panel, this);
    this.panels.set(name, panel);
    return panel;
  }

  /** Follow the page's theme. No event announces every change of it, so hosts call this often. */
  restyle() {
    if (!(this.about && this.node.offsetWidth)) return;
    const theme = themeOf(this.node, this.about.inks);
    if (JSON.stringify(theme) === JSON.stringify(this.theme)) return;
    this.theme = theme;
    this.repaint();
  }

  /** Paint panels once, at the display's next picture, however often this is called. */
  repaint(panels = this.shown ?? []) {
    if (!this.dirty.size) {
      requestAnimationFrame((now) => {
        const due = [...this.dirty].filter((panel) => this.shown.includes(panel));
        this.dirty.clear();
        for (const panel of due) panel.paint(now);
      });
    }
    for (const panel of panels) this.dirty.add(panel);
  }

  /** Mark a row and its neighbours in every panel, with a card beside it in one. */
  point(row, panel) {
    if (row === this.pointed) return;
    this.pointed = row;
    for (const each of this.shown) each.paintPointer();
    if (row === null) return this.card.replaceChildren();
    const box = panel.plot.getBoundingClientRect();
    fillCard(this.card, this.about, row);
    placeCard(this.card, [box.left + panel.spots.x[row], box.top + panel.spots.y[row]]);
  }

  pointerMarks = () => {
    const row = this.pointed;
    if (row === null) return [];
    const near = this.frame.neighbors.ranks
      .map((column) => column[row])
      .filter((other) => other >= 0);
    const pairs = near.flatMap((other) => [row, other]);
    return [
      { kind: "Segments", pairs, color: "ink", width: 0.7, alpha: 0.6 },
      { kind: "Rings", points: near, color: "ink", size: 4.5, width: 0.7 },
      { kind: "Rings", points: [row], color: "paper", size: 9, width: 1.5, fill: POINTED },
    ];
  };

  /** A click on a row picks it, in figures that ask for that. One on nothing clears all. */
  click(row, panel) {
    this.point(row, panel);
    if (row === null) this.select([]);
    else if (this.frame.picks) this.host.picked?.(row);
  }

  lassoing() {
    return this.node.classList.contains("ml-lasso");
  }

  select(rows) {
    this.highlight(rows);
    this.host.selected?.(rows);
  }

  toggle(row) {
    const rows = [...this.about.labels.keys()];
    this.select(rows.filter((each) => Boolean(this.selected?.[each]) !== (each === row)));
  }

  highlight(rows) {
    this.selected = rows.length ? [] : null;
    for (const row of rows) this.selected[row] = true;
    write(this.count, rows.length ? `${rows.length.toLocaleString("en")} selected ×` : "");
    this.repaint();
  }

  turned() {
    const cameras = [...this.panels].map(([name, panel]) => [name, panel.pose.camera]);
    this.host.turned?.(Object.fromEntries(cameras));
  }

  unroll() {
    const isInput = (panel) => panel.view.title === this.about.input.title;
    const camera = this.shown.find(isInput)?.pose.camera ?? this.about.camera;
    const panels = this.frame.embeddings.map((name) => this.panels.get(name));
    for (const panel of panels) if (panel.linked) panel.unroll(camera);
  }

  descend() {
    for (const panel of this.shown) if (panel.view.path) panel.descend();
  }

  reset() {
    for (const panel of this.panels.values()) panel.home();
    this.select([]);
    this.turned();
    this.host.reset();
  }

  fullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else this.node.closest(".ml-live").requestFullscreen();
  }
}
