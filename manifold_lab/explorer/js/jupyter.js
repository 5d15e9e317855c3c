// Mends the manners of ipywidgets' controls inside a live figure.

/** Keys typed in the figure stay there: in Jupyter, M would make the cell Markdown. */
export function keepKeys(root, signal) {
  const guard = (event) => {
    const forJupyter = event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter");
    if (!root()?.contains(event.target)) return;
    event.target.toggleAttribute("data-lm-suppress-shortcuts", !forJupyter);
  };
  addEventListener("keydown", guard, { capture: true, signal });
}

/** A slider over a list lets a number be typed beside it, and ignores it. Report it instead. */
export function readTypedNumbers(root, controls, report, signal) {
  const read = (event) => {
    const readout = event.target.closest?.(".ml-list .widget-readout");
    if (!root()?.contains(readout) || (event.type === "keydown" && event.key !== "Enter")) return;
    event.preventDefault();
    const label = readout.parentElement.querySelector("label").textContent;
    const place = controls.findIndex((c) => c.has("index") && c.get("description") === label);
    const [typed, shown] = [readout.textContent.trim(), settingOf(controls[place])];
    readout.textContent = shown; // until the kernel has moved the slider
    if (typed !== shown) report(place, typed);
  };
  for (const type of ["keydown", "focusout"])
    addEventListener(type, read, { capture: true, signal });
}

/** What a control shows, as `setting_of` in controls.py gives it. */
export function settingOf(control) {
  return control.get("_options_labels")?.[control.get("index")] ?? control.get("value");
}

/** Whether its kernel has been restarted, has crashed or has been shut down. */
export function isOrphan(control) {
  return !control.comm_live || Boolean(control.comm?.jsServicesComm?.isDisposed);
}

export function download(name, bytes) {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(new Blob([bytes]));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
