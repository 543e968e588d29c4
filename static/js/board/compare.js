// Fills each side of a comparison with that attempt's work.
import { photoLink } from "./paper.js";
import { previewIn } from "./preview.js";
import { loadWork, textOf } from "./stored.js";
import { InkLog } from "./strokes.js";
import { toSvg } from "./svg.js";

async function fill(side) {
  const { url } = side.dataset;
  const { ink, drafts, photos } = await loadWork(url);
  const strokes = new InkLog(ink).visible();
  if (strokes.length) Object.assign(side.querySelector(".ink"), { hidden: false, innerHTML: toSvg(strokes) });
  for (const preview of side.querySelectorAll("[data-preview]")) {
    previewIn(preview, url)(textOf(drafts, preview.dataset.preview));
  }
  side.querySelector(".photos").append(...photos.map((photo, index) => photoLink(url, photo, index)));
  side.querySelector(".no-work").hidden = strokes.length + drafts.length + photos.length > 0;
}

for (const side of document.querySelectorAll(".kept-work")) fill(side);
