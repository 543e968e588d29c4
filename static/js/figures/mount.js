// The way in: fills a <figure data-figure="NAME"> and loads only the code which that figure needs.

const FIGURES = new Set([
  "least-squares",
  "training-curves",
  "coefficient-paths",
  "polynomial-fit",
  "bias-variance",
  "filters",
  "double-descent",
  "importance-weights",
]);

const mounted = new WeakSet();

const styled = new Promise((resolve, reject) => {
  const href = new URL("../../css/figures.css", import.meta.url);
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  link.addEventListener("load", resolve);
  link.addEventListener("error", () => reject(new Error(`Could not load ${href}`)));
  document.head.append(link);
});

/** Draw the figure. A second call on the same element does nothing. */
export async function mount(figure) {
  if (mounted.has(figure)) return;
  mounted.add(figure);
  const name = figure.dataset.figure;
  const live = figure.querySelector(".live");
  if (!FIGURES.has(name)) {
    live.textContent = `There is no figure called “${name}”.`;
    return;
  }
  try {
    const [{ build }, { Panel }] = await Promise.all([import(`./${name}.js`), import("./panel.js"), styled]);
    if (figure.isConnected) build(new Panel(live));
  } catch (error) {
    live.textContent = "This figure did not load. Reload the page to try again.";
    throw error;
  }
}
