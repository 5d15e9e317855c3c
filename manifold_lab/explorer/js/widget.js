// The figure in a notebook. It watches the controls in the page, so a frame that it holds appears
// without the kernel. The kernel sends the frame of each new setting, and others when asked.

import { Figure } from "./figure.js";
import { Held, keyOf } from "./held.js";
import { download, isOrphan, keepKeys, readTypedNumbers, settingOf } from "./jupyter.js";
import { unpack } from "./unpack.js";

const SLOW = 1; // seconds for a frame
const PATIENCE = 3; // seconds of slow frames in a row, past which none is made in advance
const PAUSE = 120; // milliseconds without a change, before frames are asked for
const STOPPED = "The kernel has stopped. Run this cell again to use the controls.";

const bytesOf = (view) => view.buffer.slice(view.byteOffset, view.byteOffset + view.byteLength);

class Feed {
  queue = Promise.resolve(); // messages are read in order, though reading one takes a while
  unsent = []; // requests wait until the kernel has heard of every move: ipywidgets delays those

  constructor(model, controls, element) {
    Object.assign(this, { model, controls });
    const sync = (name) => (value) => {
      model.set(name, value);
      model.save_changes();
    };
    this.figure = new Figure(element, {
      selected: sync("selected"),
      turned: sync("cameras"),
      picked: (row) => this.request({ do: "pick", row }),
      reset: () => this.request({ do: "reset" }),
      picture: () => this.request({ do: "picture" }),
      coordinates: () => this.request({ do: "coordinates" }),
    });
  }

  /** Ask the kernel for something, and look busy until it says that it is done. */
  request(message) {
    if (this.stopped) return;
    this.requested = `${Math.random()}`;
    this.unsent.push({ ...message, id: this.requested });
    this.update();
  }

  /** The kernel's current frame. A new epoch means that all frames from before it are wrong. */
  async receive({ settings, parcel, epoch, seconds, sliders = [], failed }, about) {
    if (epoch !== this.epoch) {
      const described = about.byteLength && (await unpack(bytesOf(about)));
      Object.assign(this, { about: described, epoch, held: new Held() });
    }
    const held = this.held.get(settings);
    this.latest = held && !held.failure && !failed ? held : await this.keep(settings, parcel);
    Object.assign(this, { sliders, slow: seconds, heard: keyOf(settings) });
    this.update();
  }

  async keep(settings, parcel) {
    const frame = await unpack(bytesOf(parcel));
    this.held.put(settings, frame, parcel.byteLength);
    return frame;
  }

  /** The kernel's answer to a request, or to a question about a frame. */
  async answered({ id, name, settings, epoch, seconds, busy }, [bytes]) {
    if (id === this.requested) {
      this.requested = null;
      if (name) download(name, bytes);
    } else if (id === this.asked) {
      if (bytes && epoch === this.epoch) await this.keep(settings, bytes);
      Object.assign(this, { asked: null, slow: seconds > SLOW ? this.slow + seconds : 0 });
    }
    this.update(busy ? 5 * PAUSE : 0);
  }

  changed(place) {
    const slides = this.controls[place].get("_view_name").includes("Slider");
    Object.assign(this, { glide: !slides, moved: place, touched: performance.now() });
    this.update();
  }

  /** Show the frame that the controls call for; or else the newest, marked as behind. */
  update(wait = 0) {
    if (!this.held || this.stopped) return;
    const settings = this.controls.map(settingOf);
    const wanted = this.held.get(settings);
    if (this.heard === keyOf(settings))
      for (const one of this.unsent.splice(0)) this.model.send(one);
    const task = this.model.get("task");
    const frame = wanted ?? (this.latest === this.passed ? null : this.latest);
    this.passed = this.latest;
    if (frame && !frame.failure) this.figure.show(frame, this.about, this.glide);
    if (wanted?.failure) this.figure.say("failed", wanted.failure);
    else if (!wanted || this.requested || task) this.figure.say("working", task || "Working…");
    else this.figure.say("");
    clearTimeout(this.timer);
    const rest = Math.max(wait, (this.touched ?? 0) + PAUSE - performance.now());
    if (wanted && !wanted.failure) this.timer = setTimeout(() => this.askAhead(), rest);
  }

  /** Ask for one lacking frame: along the slider that was last moved, and then along the first. */
  askAhead() {
    if (this.asked || this.slow > PATIENCE || !this.inView || document.hidden) return;
    const settings = this.controls.map(settingOf);
    const moved = this.sliders.filter((slider) => slider.place === this.moved);
    for (const slider of [...moved, ...this.sliders.slice(0, 1)]) {
      const value = this.held.lacking(settings, slider);
      if (value === undefined) continue;
      this.asked = `${Math.random()}`;
      return this.model.send({ do: "ahead", id: this.asked, place: slider.place, value });
    }
  }

  stop(root) {
    this.stopped = true;
    this.figure.say("stopped", STOPPED);
    for (const bar of root?.querySelectorAll(".ml-controls") ?? []) bar.inert = true;
  }
}

async function render({ model, el }) {
  const ids = model.get("controls");
  const controls = await Promise.all(ids.map((id) => model.widget_manager.get_model(id)));
  const feed = new Feed(model, controls, el);
  const inOrder = (job) => {
    feed.queue = feed.queue.then(job).catch(console.error);
  };
  const receive = () => {
    const [frame, about] = [model.get("frame"), model.get("about")];
    inOrder(() => feed.receive(frame, about));
  };
  const highlight = () => feed.figure.highlight(model.get("selected"));
  model.on("change:frame", receive);
  model.on("change:task", () => inOrder(() => feed.update()));
  model.on("change:selected", highlight);
  model.on("msg:custom", (message, buffers) => inOrder(() => feed.answered(message, buffers)));
  for (const [place, control] of controls.entries()) {
    control.on("change:value change:index", () => feed.changed(place), feed);
    control.on("change:_options_labels", () => feed.update(), feed);
  }
  receive();
  highlight();

  const root = () => el.closest(".ml-live");
  const closing = new AbortController();
  const typed = (place, text) => feed.request({ do: "type", place, text });
  keepKeys(root, closing.signal);
  readTypedNumbers(root, controls, typed, closing.signal);
  document.addEventListener("visibilitychange", () => feed.update(), { signal: closing.signal });
  const watcher = new IntersectionObserver((entries) => {
    feed.inView = entries.at(-1).isIntersecting;
    feed.update();
  });
  watcher.observe(el);
  const pulse = setInterval(() => {
    feed.figure.restyle();
    if (isOrphan(controls[0])) feed.stop(root());
  }, 500);
  return () => {
    feed.inView = false;
    closing.abort();
    watcher.disconnect();
    clearInterval(pulse);
    for (const control of controls) control.off(null, null, feed);
  };
}

export default { render };
