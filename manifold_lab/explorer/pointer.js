// A clear sheet over the picture, which reports the pointer as shares of its width and height.
// The report is a state, not a stream of events, so a busy kernel can skip to the latest one.
export default {
  render({ model, el }) {
    let from = null, moved = false;
    const place = (event) => {
      const box = el.getBoundingClientRect();
      return [(event.clientX - box.left) / box.width, 1 - (event.clientY - box.top) / box.height];
    };
    const send = (name, value) => {
      model.set(name, value);
      model.save_changes();
    };
    const report = (change) => send("state", { ...model.get("state"), ...change });
    el.classList.add("manifold-pointer");
    el.onpointerdown = (event) => {
      if (event.button) return;
      from = [...place(event), event.timeStamp];
      moved = false;
      el.setPointerCapture(event.pointerId);
    };
    el.onpointermove = (event) => {
      const at = place(event);
      moved ||= from && Math.hypot(at[0] - from[0], at[1] - from[1]) > 0.006;
      report(from && moved ? { drag: [from, at], hover: null } : { hover: at });
    };
    el.onpointerup = el.onpointercancel = (event) => {
      if (from && !moved && event.type === "pointerup") report({ click: from });
      from = null;
    };
    el.onpointerleave = () => report({ hover: null });

    const density = () => send("density", devicePixelRatio);
    let timer;
    const loaded = (event) => {
      if (!event.target.closest?.(".manifold-canvas")?.contains(el)) return;
      clearTimeout(timer);
      timer = setTimeout(() => send("rested", event.timeStamp), 150);
    };
    density();
    addEventListener("resize", density); // zooming the page changes it
    document.addEventListener("load", loaded, true);
    return () => {
      removeEventListener("resize", density);
      document.removeEventListener("load", loaded, true);
    };
  },
};
