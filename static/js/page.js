// What every page does.
import "./keys.js";
import "./requests.js";

const { root, wantsZone } = document.documentElement.dataset;

if (wantsZone !== undefined) {
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  fetch(`${root}/settings/zone`, { method: "POST", body: new URLSearchParams({ timezone }), keepalive: true });
  // Or saving Settings would put the default back.
  for (const field of document.getElementsByName("timezone")) field.value = timezone;
}

// A figure's code is fetched only when the figure is about to be seen.
const figures = new IntersectionObserver(
  async (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      figures.unobserve(target);
      (await import("./figures/mount.js")).mount(target);
    }
  },
  { rootMargin: "300px" },
);

// A formula or table that scrolls sideways has to be reachable by keyboard. Each is, until it is laid out and fits.
const scrollers = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    else if (contentRect.width && target !== document.activeElement) target.removeAttribute("tabindex");
  }
});

const watched = new WeakSet();
function watch() {
  for (const element of document.querySelectorAll(".katex-display, .scrolls, pre, [data-figure]")) {
    if (watched.has(element)) continue;
    watched.add(element);
    if (element.dataset.figure) figures.observe(element);
    else scrollers.observe(Object.assign(element, { tabIndex: 0 }));
  }
}
watch();
document.addEventListener("htmx:after:swap", watch);

// The back button can bring a page out of memory, with a day's list that is no longer true.
addEventListener("pageshow", (event) => event.persisted && location.reload());
