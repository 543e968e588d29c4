// Typed work, as the server typesets it.

/** Returns a function that shows a text in `element`. One request is out at a time, and the latest text wins. */
export function previewIn(element, url) {
  const sources = new WeakMap(); // block → its HTML as it came
  let wanted = null;
  let isBusy = false;

  // Laying out maths is the slow part, so a block that has not changed stays where it is.
  function paint(html) {
    const fresh = [...Object.assign(document.createElement("template"), { innerHTML: html }).content.children];
    for (const block of fresh) sources.set(block, block.outerHTML);
    const stale = [...element.children];
    const agreeAt = (at) => stale.length && fresh.length && sources.get(stale.at(at)) === sources.get(fresh.at(at));
    let next = null;
    while (agreeAt(0)) [stale, fresh].map((blocks) => blocks.shift());
    while (agreeAt(-1)) [next] = [stale, fresh].map((blocks) => blocks.pop());
    for (const block of stale) block.remove();
    for (const block of fresh) element.insertBefore(block, next);
    return fresh.at(-1);
  }

  async function fetchHtml(text) {
    const reply = await fetch(`${url}/preview`, { method: "POST", body: new URLSearchParams({ text }) });
    return reply.json();
  }

  async function run(onPaint) {
    isBusy = true;
    for (let rounds = 0; wanted !== null; rounds++) {
      const text = wanted;
      wanted = null;
      const reply = text ? await fetchHtml(text).catch(() => null) : { html: "" };
      // With no server, the text stands in for its preview.
      const plain = Object.assign(document.createElement("p"), { textContent: text });
      const changed = paint(reply?.html ?? plain.outerHTML);
      if (changed) onPaint(changed);
      if (reply?.ran_out_of_time && rounds < 20) wanted ??= text;
    }
    isBusy = false;
  }

  return (text, onPaint = () => {}) => {
    wanted = text;
    if (!isBusy) run(onPaint);
  };
}
