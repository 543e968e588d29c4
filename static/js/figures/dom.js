/** Make an element at the end of `parent`. */
export function append(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** A number as the cards print it: three significant figures and a true minus sign. */
export function format(number) {
  if (number === Infinity) return "∞";
  if (number === 0) return "0";
  if (Math.abs(number) < 1e-6) return "≈ 0";
  const rounded = Number(number.toPrecision(3));
  return signed(Math.abs(rounded) >= 100 ? rounded : number.toPrecision(3));
}

export const signed = (number) => String(number).replace("-", "−");

export const percent = (share) => `${format(100 * share)}%`;
