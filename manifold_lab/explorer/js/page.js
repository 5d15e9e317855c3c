// The figure on a saved page. Its frames are in a table that page.py wrote: in the page itself, or
// in scripts beside it, since a page opened from a folder may load nothing else.

import { make } from "./dom.js";
import { Figure } from "./figure.js";
import { makeInput } from "./inputs.js";
import { unpack } from "./unpack.js";

async function readTable(text) {
  const [letters, bytes] = [atob(text), new Uint8Array(text.length)];
  for (let i = 0; i < letters.length; i++) bytes[i] = letters.charCodeAt(i);
  const zipped = new Blob([bytes.subarray(0, letters.length)]).stream();
  const plain = new Response(zipped.pipeThrough(new DecompressionStream("gzip")));
  return unpack(await plain.arrayBuffer());
}

function loadScript(src) {
  return new Promise((resolve, reject) => {
    const script = make("script", { src });
    script.onload = () => resolve(script.parcel);
    script.onerror = () => reject(new Error(`${src} could not be loaded.`));
    document.head.append(script);
  });
}

function bringToLife(root) {
  const saved = JSON.parse(root.querySelector("script").textContent);
  const [frames, loading] = [{}, []];
  let [place, glide] = [saved.start, false];

  const load = (file) => {
    const text = () => (file ? loadScript(`${saved.files}-${file}.js`) : saved.parcel);
    loading[file] ??= (async () => Object.assign(frames, await readTable(await text())))();
    loading[file].catch(() => delete loading[file]); // so that the next move tries again
    return loading[file];
  };
  const update = () => {
    for (const [i, input] of inputs.entries()) input.show(place[i]);
    const frame = frames[place.join()];
    if (frame) figure.show(frame, frame.about, glide);
    figure.say(frame ? "" : "working", frame ? "" : "Loading…");
    if (frame) return;
    const moved = place.map((at, i) => at !== saved.start[i]);
    const file = Math.min(moved.includes(true) + moved.slice(1).filter(Boolean).length, 3);
    load(saved.files ? file : 0).then(update, (error) => figure.say("failed", error.message));
  };
  const choose = (chosen, at) => {
    const returns = (i) => saved.alone[chosen] && saved.alone[i];
    place = place.map((old, i) => (i === chosen ? at : returns(i) ? saved.start[i] : old));
    if (saved.controls[chosen].resamples) figure.select([]);
    glide = saved.controls[chosen].kind !== "slider";
    update();
  };
  const reset = () => {
    place = saved.start;
    update();
  };

  const inputs = saved.controls.map((control, i) => makeInput(control, (at) => choose(i, at)));
  const stage = make("div.stage");
  root.prepend(make("div.controls", {}, ...inputs.map((input) => input.node)), stage);
  const figure = new Figure(stage, { reset });
  update();
  setInterval(() => figure.restyle(), 500);
  const firstControl = saved.files && saved.controls[0]?.options.length > 1;
  new IntersectionObserver(([seen]) => firstControl && seen.isIntersecting && load(1)).observe(
    root,
  );
}

for (const root of document.querySelectorAll(".ml-saved")) bringToLife(root);
