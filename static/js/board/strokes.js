// The geometry of ink, in the board's own units. A point is [x, y, pressure, milliseconds into the stroke].
import { getStroke } from "../../vendor/perfect-freehand/index.mjs";

export const WIDTH = 8000;
export const DEPTH = 200 * WIDTH;

/** Points as they are stored: whole numbers, each a change from the point before. */
export function pack(points) {
  return points.flatMap((point, at) => point.map((value, axis) => value - (points[at - 1]?.[axis] ?? 0)));
}

function unpack(numbers) {
  const points = [];
  for (let at = 0; at < numbers.length; at += 4) {
    const before = points.at(-1);
    points.push(numbers.slice(at, at + 4).map((change, axis) => change + (before?.[axis] ?? 0)));
  }
  return points;
}

export class Stroke {
  #path;

  constructor({ id, layer, at, colour, size }, points) {
    Object.assign(this, { id, layer, at, size, points, colour: layer === "red" ? "red" : colour });
    const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
    this.box = {
      left: Math.min(...xs) - size,
      right: Math.max(...xs) + size,
      top: Math.min(...ys) - size,
      bottom: Math.max(...ys) + size,
    };
  }

  get end() {
    return this.at + this.points.at(-1)[3];
  }

  /** As SVG path data. */
  get outline() {
    const input = this.points.map(([x, y, pressure]) => [x, y, pressure / 100]);
    const shape = { size: this.size, thinning: 0.55, smoothing: 0.4, streamline: 0.25 };
    const corners = getStroke(input, { ...shape, simulatePressure: false, last: true });
    return `M${corners.map(([x, y]) => `${Math.round(x)},${Math.round(y)}`).join(" ")}Z`;
  }

  get path() {
    this.#path ??= new Path2D(this.outline);
    return this.#path;
  }

  /** The part that had been drawn by then. */
  until(moment) {
    const drawn = this.points.filter((point) => this.at + point[3] <= moment);
    return new Stroke(this, drawn);
  }

  isNear([x, y], reach) {
    if (!overlap(this.box, { left: x - reach, right: x + reach, top: y - reach, bottom: y + reach })) return false;
    return this.points.some(([x1, y1], at) => {
      const [x0, y0] = this.points[at - 1] ?? [x1, y1];
      const [dx, dy] = [x1 - x0, y1 - y0];
      const along = Math.min(Math.max(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0), 1);
      return Math.hypot(x0 + along * dx - x, y0 + along * dy - y) <= reach + this.size / 2;
    });
  }
}

export const overlap = (a, b) => a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;

export const bottomOf = (strokes) => strokes.reduce((lowest, { box }) => Math.max(lowest, box.bottom), 0);

/** Every stroke, erasure and restoration of an attempt. */
export class InkLog {
  #strokes = new Map();
  #changes = new Map();

  constructor(entries = []) {
    for (const entry of entries) this.add(entry);
  }

  add(entry) {
    if (entry.kind !== "stroke") this.#changes.set(entry.id, entry);
    else if (!this.#strokes.has(entry.id)) this.#strokes.set(entry.id, new Stroke(entry, unpack(entry.points)));
  }

  drop(id) {
    this.#strokes.delete(id);
    this.#changes.delete(id);
  }

  /** Erased ones too. */
  get strokes() {
    return [...this.#strokes.values()];
  }

  /** The strokes on the board at a moment, corrections last. */
  visible(moment = Infinity) {
    const erased = new Set();
    for (const { kind, layer, at, strokes } of [...this.#changes.values()].sort((a, b) => a.at - b.at)) {
      if (at > moment) break;
      for (const id of strokes) {
        if (this.#strokes.get(id)?.layer === layer) erased[kind === "erase" ? "add" : "delete"](id);
      }
    }
    const shown = this.strokes.filter((stroke) => stroke.at <= moment && !erased.has(stroke.id));
    return shown.sort((a, b) => (a.layer === "red") - (b.layer === "red") || a.at - b.at);
  }
}
