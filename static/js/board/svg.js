// Ink as an SVG picture.
import { bottomOf, WIDTH } from "./strokes.js";

// For a white page. In the app the stylesheet overrides them by class.
const COLOURS = { black: "#1f2228", blue: "#2450d0", green: "#157a45", red: "#d21f1f" };
const MARGIN = 300;

export function toSvg(strokes) {
  const height = bottomOf(strokes) + MARGIN;
  const layers = ["work", "red"].map((layer) => {
    const paths = strokes
      .filter((stroke) => stroke.layer === layer)
      .map(({ colour, outline }) => `<path class="pen-${colour}" fill="${COLOURS[colour]}" d="${outline}"/>`);
    return `<g class="${layer}-layer">\n${paths.join("\n")}\n</g>`;
  });
  const size = `viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH / 10}" height="${height / 10}"`;
  const page = '<rect width="100%" height="100%" fill="#fff"/>';
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size}>\n${page}\n${layers.join("\n")}\n</svg>\n`;
}

export function saveSvg(strokes, name) {
  const href = URL.createObjectURL(new Blob([toSvg(strokes)], { type: "image/svg+xml" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
