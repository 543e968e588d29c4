// The way in: fills a <figure data-figure="NAME"> and loads only the code which that figure needs.

const mounted = new WeakSet();

const styled = new Promise((resolve, reject) => {
  const href = new URL("../../css/figures.css", import.meta.url);
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  link.addEventListener("load", resolve);
  link.addEventListener("error", () => reject(new Error(`Could not load ${href}`)));
  document.head.append(link);
});

/** Draw the figure, whose name the server has checked. A second call on the same element does nothing. */
export async function mount(figure) {
  if (mounted.has(figure)) return;
  mounted.add(figure);
  const name = figure.dataset.figure;
  const live = figure.querySelector(".live");
  try {
    const [{ build }, { Panel }] = await Promise.all([import(`./${name}.js`), import("./panel.js"), styled]);
    if (figure.isConnected) build(new Panel(live));
  } catch (error) {
    live.textContent = "This figure did not load. Reload the page to try again.";
    console.error(error);
  }
}
