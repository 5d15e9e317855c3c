// The frames that the page holds, by the settings that they show, and which to ask for next.

const MOST_BYTES = 50e6; // of frames in one figure; past this, the oldest go
const MOST_AHEAD = 60; // values on each side of a slider's handle

/** Python and the sliders may round one number differently in its last digits. */
export function keyOf(settings) {
  return JSON.stringify(settings.map((v) => (typeof v === "number" ? +v.toPrecision(10) : v)));
}

export class Held {
  frames = new Map();
  bytes = 0;

  get(settings) {
    return this.frames.get(keyOf(settings))?.frame;
  }

  put(settings, frame, bytes) {
    this.drop(keyOf(settings));
    this.frames.set(keyOf(settings), { frame, bytes });
    this.bytes += bytes;
    for (const key of this.frames.keys()) {
      if (this.bytes > MOST_BYTES && this.frames.size > 1) this.drop(key);
    }
  }

  drop(key) {
    this.bytes -= this.frames.get(key)?.bytes ?? 0;
    this.frames.delete(key);
  }

  /** Of one slider's values, the nearest to its handle whose frame is lacking. */
  lacking(settings, { place, values }) {
    const each = this.frames.get(keyOf(settings))?.bytes ?? 0;
    const reach = Math.min(MOST_AHEAD, MOST_BYTES / (8 * each)); // or it would drop what it fetched
    const at = values.findIndex((value) => keyOf([value]) === keyOf([settings[place]]));
    for (let step = 1; step <= reach; step++) {
      for (const value of [values[at + step], values[at - step]]) {
        if (value !== undefined && !this.get(settings.with(place, value))) return value;
      }
    }
  }
}
