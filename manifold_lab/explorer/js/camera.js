// From a view's places to pixels. A browser test holds this to where matplotlib draws them.

const MARGIN = 1.06;
const FAR_FADE = 0.35; // how far the farthest dots fade towards the paper
const GOLDEN = 0.6180339887; // its multiples stack flat dots in an order unrelated to their rows
const FACE_ON = [0, 0];

/** The camera's directions, as rows: right, up, and towards the eye. */
export function rotation(camera) {
  const [sa, se] = camera.map((degrees) => Math.sin((degrees * Math.PI) / 180));
  const [ca, ce] = camera.map((degrees) => Math.cos((degrees * Math.PI) / 180));
  return [
    [ca, 0, -sa],
    [-se * sa, ce, -se * ca],
    [ce * sa, se, ce * ca],
  ];
}

export function isSolid(view) {
  return view.points?.places.shape[1] === 3;
}

/** Places or directions of 2 or 3 numbers each, as the camera sees them: [right, up, near]. */
export function turn(places, camera) {
  const width = places.shape.at(-1);
  return rotation(width === 3 ? camera : FACE_ON).map(([a, b, c]) => {
    const seen = new Float32Array(places.length / width);
    for (let i = 0, at = 0; i < seen.length; i++, at += width) {
      seen[i] = a * places[at] + b * places[at + 1] + (width === 3 ? c * places[at + 2] : 0);
    }
    return seen;
  });
}

/** The [low, high] to keep in view along each of the camera's directions. */
function extent({ points, limits }, seen) {
  if (limits.length === 4) return [0, 1].map((axis) => [limits[axis], limits[axis + 2]]);
  const spans = seen.map(() => [Infinity, -Infinity]);
  const slack = 1e-3 * (limits[3] - limits[0] + limits[4] - limits[1] + limits[5] - limits[2]);
  const within = (value, axis) =>
    value >= limits[axis] - slack && value <= limits[axis + 3] + slack;
  for (let i = 0, P = points.places; i < seen[0].length; i++) {
    if (!(within(P[3 * i], 0) && within(P[3 * i + 1], 1) && within(P[3 * i + 2], 2))) continue;
    for (let axis = 0; axis < 3; axis++) {
      spans[axis][0] = Math.min(spans[axis][0], seen[axis][i]);
      spans[axis][1] = Math.max(spans[axis][1], seen[axis][i]);
    }
  }
  return spans;
}

/**
 * Where a view falls in a panel of [width, height], under a pose {camera, zoom, pan}.
 * `x` and `y` are its dots' pixels; `z` stacks them; `place` gives the pixel of any flat place.
 */
export function project(view, { camera, zoom, pan }, size) {
  const seen = view.points ? turn(view.points.places, camera) : [[], [], []];
  const spans = extent(view, seen);
  const fits = size.map((pixels, axis) => pixels / (MARGIN * (spans[axis][1] - spans[axis][0])));
  const even = Math.min(...fits) < Infinity ? Math.min(...fits) : 1;
  const scale = fits.map((fit, axis) => (axis ? -zoom : zoom) * (view.equal ? even : fit));
  const origin = size.map(
    (pixels, axis) =>
      pixels * (0.5 + pan[axis]) - (scale[axis] * (spans[axis][0] + spans[axis][1])) / 2,
  );
  const [far, near] = spans[2] ?? [];
  const z = seen[2].map((depth, i) =>
    near > far ? (depth - far) / (near - far) : (i * GOLDEN) % 1,
  );
  return {
    x: seen[0].map((right) => origin[0] + scale[0] * right),
    y: seen[1].map((up) => origin[1] + scale[1] * up),
    z,
    fade: z.map((depth) => (near > far ? FAR_FADE * Math.min(1, Math.max(0, 1 - depth / 0.8)) : 0)),
    scale,
    place: (right, up) => [origin[0] + scale[0] * right, origin[1] + scale[1] * up],
  };
}

/** The dots a share of the way from one projection to another. */
export function between(from, to, share) {
  const mixed = (name) => to[name].map((end, i) => end + (1 - share) * (from[name][i] - end));
  return { ...to, x: mixed("x"), y: mixed("y"), z: mixed("z"), fade: mixed("fade") };
}

/** A view of each state on a view's path, framed by itself. */
export function snapshots({ path }) {
  const [count, ...shape] = path.shape;
  return Array.from({ length: count }, (_, state) => {
    const places = path.subarray(state * shape[0] * shape[1], (state + 1) * shape[0] * shape[1]);
    const axes = [0, 1, 2]
      .slice(0, shape[1])
      .map((a) => places.filter((_, i) => i % shape[1] === a));
    const limits = [Math.min, Math.max].flatMap((end) => axes.map((values) => end(...values)));
    return { points: { places: Object.assign(places, { shape }) }, limits, equal: true };
  });
}
