// What every figure is made of: a legend, plots, a note, controls and read-outs.

import { append, format } from "./dom.js";
import { Plot } from "./plot.js";

let fields = 0;

/** A label and its input or output, side by side in a wrapper. */
function field(parent, className, label, tag) {
  const id = `figure-field-${++fields}`;
  const wrapper = append(parent, "div", { className });
  append(wrapper, "label", { htmlFor: id, textContent: label });
  return append(wrapper, tag, { id });
}

export class Panel {
  #plots = [];
  #readouts = new Map();
  #parts = {};
  #draw;

  constructor(live) {
    live.replaceChildren();
    for (const part of ["legend", "plots", "note", "controls", "readouts"]) {
      this.#parts[part] = append(live, "div", { className: `fig-${part}` });
    }
  }

  plot(options) {
    const plot = new Plot(this.#parts.plots, this.#parts.legend, options);
    this.#plots.push(plot);
    return plot;
  }

  /** Say where the data come from. */
  note(text) {
    this.#parts.note.textContent = text;
  }

  /** A slider that stops at `values`. Its `value` can also be set between two stops. */
  slider(label, values, start, show = format) {
    const input = field(this.#parts.controls, "fig-slider", label, "input");
    Object.assign(input, { type: "range", min: 0, max: values.length - 1 });
    const shown = append(input.parentNode, "span", { ariaHidden: "true" });
    let current;
    const slider = {
      get value() {
        return current;
      },
      set value(value) {
        current = Math.min(Math.max(value, values[0]), values.at(-1));
        const gaps = values.map((stop) => Math.abs(stop - current));
        input.value = gaps.indexOf(Math.min(...gaps));
        shown.textContent = input.ariaValueText = show(current);
      },
    };
    slider.value = start;
    input.addEventListener("input", () => {
      slider.value = values[input.valueAsNumber];
      this.redraw();
    });
    return slider;
  }

  button(label, action) {
    append(this.#parts.controls, "button", { type: "button", textContent: label }).addEventListener("click", () => {
      action();
      this.redraw();
    });
  }

  /** Call `draw` now and after every change. It moves the marks, and returns the read-outs by label. */
  run(draw) {
    this.#draw = draw;
    this.redraw();
    // The plots get the height that is left, which is known only now.
    for (const plot of this.#plots) plot.board.updateContainerDims();
  }

  redraw() {
    for (const [label, value] of Object.entries(this.#draw())) {
      if (!this.#readouts.has(label)) {
        this.#readouts.set(label, field(this.#parts.readouts, "fig-readout", label, "output"));
      }
      const output = this.#readouts.get(label);
      const text = typeof value === "number" ? format(value) : value;
      // Writing the same text again would make a screen reader repeat it.
      if (output.value !== text) output.value = text;
    }
    for (const plot of this.#plots) plot.board.update();
  }
}
