// Brings the part of a long card that is being written into view in the preview.

const box = document.getElementById("text");
const preview = document.getElementById("preview");
const words = (text) => text.toLowerCase().replace(/[^\p{L}\d]/gu, "");
let followed = null;

/** Scrolls only when the cursor has moved under another heading, so the reader can scroll the preview freely. */
export function followCursor() {
  const shown = [...preview.querySelectorAll("h2, h3, h4")];
  const lineEnd = `${box.value}\n`.indexOf("\n", box.selectionStart);
  // A heading is known by its words up to the first formula or bracket.
  const above = [...box.value.slice(0, lineEnd).matchAll(/^#{1,3} ([^$\\(\n]+)/gm)].map((match) => words(match[1]));
  for (const name of above.reverse().filter(Boolean)) {
    const heading = shown.find((each) => words(each.textContent).includes(name));
    if (!heading) continue;
    if (name !== followed) preview.scrollTop = heading.offsetTop - preview.clientHeight / 4;
    followed = name;
    return;
  }
}

for (const type of ["click", "keyup"]) box.addEventListener(type, followCursor);
