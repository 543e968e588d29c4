// The stroke under the pen. A browser copies a whole canvas whenever it changes, so this one is kept just big enough.

const SPARE_PIXELS = 64;

export class WetInk {
  #context;
  #frame = null; // the part of the board that the canvas covers

  constructor(canvas) {
    this.#context = canvas.getContext("2d");
  }

  clear() {
    if (this.#frame) this.#context.reset();
    this.#frame = null;
  }

  /** `scale` is device pixels to a board unit. */
  show({ box, path }, colour, scale) {
    if (!this.#covers(box) || scale !== this.#frame.scale) this.#moveTo(box, scale);
    const { left, top, right, bottom } = this.#frame;
    this.#context.clearRect(left, top, right - left, bottom - top);
    this.#context.fillStyle = colour;
    this.#context.fill(path);
  }

  #covers({ left, top, right, bottom }) {
    const frame = this.#frame;
    return frame && frame.left <= left && frame.top <= top && frame.right >= right && frame.bottom >= bottom;
  }

  #moveTo(box, scale) {
    const spare = SPARE_PIXELS * devicePixelRatio;
    const [left, top] = [box.left, box.top].map((edge) => Math.floor(edge * scale - spare));
    // Its size goes in steps, since a new size costs a layout and a new place does not.
    const inSteps = (units) => Math.ceil((Math.ceil((units * scale) / spare) + 3) * spare);
    const [width, height] = [box.right - box.left, box.bottom - box.top].map(inSteps);
    const { canvas } = this.#context;
    const css = (pixels) => `${pixels / devicePixelRatio}px`;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    Object.assign(canvas.style, { width: css(width), height: css(height), translate: `${css(left)} ${css(top)}` });
    this.#context.setTransform(scale, 0, 0, scale, -left, -top);
    const [right, bottom] = [left + width, top + height];
    this.#frame = { scale, left: left / scale, top: top / scale, right: right / scale, bottom: bottom / scale };
  }
}
