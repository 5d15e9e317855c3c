// Reads the bytes that parcel.py writes: a length, a JSON header, and the arrays that it points to.

const TYPES = { uint8: Uint8Array, int16: Int16Array, int32: Int32Array, float32: Float32Array };

/** The value in a parcel. Its arrays are flat and have a `shape`; its images have loaded. */
export async function unpack(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  const body = buffer.slice(4 + length);
  const parts = await Promise.all(header.parts.map((part) => readPart(body, part)));
  for (const [i, { fields }] of header.parts.entries()) parts[i] ??= withParts(fields, parts);
  return withParts(header.value, parts);
}

function readPart(body, { type, start, size, shape, scale }) {
  if (!type) return null; // a dataclass, whose fields may hold earlier parts
  const bytes = body.slice(start, start + size);
  if (type === "image") return loadImage(bytes);
  const stored = new TYPES[type](bytes);
  const array = scale ? new Float32Array(stored).map((value) => value * scale) : stored;
  return Object.assign(array, { shape });
}

function loadImage(bytes) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([bytes]));
  return new Promise((resolve) => {
    image.onload = () => {
      URL.revokeObjectURL(image.src);
      resolve(image);
    };
  });
}

function withParts(value, parts) {
  if (value === null || typeof value !== "object") return value;
  if ("part" in value) return parts[value.part];
  for (const name of Object.keys(value)) value[name] = withParts(value[name], parts);
  return value;
}
