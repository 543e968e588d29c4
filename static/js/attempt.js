// Keeps an attempt's frame in step with the stage that the server last sent.
// When the attempt stops running, `attempt:revealed` is dispatched on the document.
import "./count-down.js";
import "./recorder.js";

const frame = document.getElementById("attempt");
const clock = frame.dataset.kind === "timed" ? document.getElementById("clock") : null;
let shown = null;

function followStage() {
  const stage = document.getElementById("stage");
  const wasRunning = frame.dataset.state === "running";
  Object.assign(frame.dataset, { state: stage.dataset.state, at: stage.dataset.stage });
  if (wasRunning && stage.dataset.state !== "running") {
    clock?.stop(Number(stage.dataset.seconds));
    document.getElementById("statement").open = false;
    document.dispatchEvent(new Event("attempt:revealed"));
  }
  if (stage !== shown) {
    shown = stage;
    const current = stage.querySelector("[data-current]");
    (stage.querySelector("[autofocus]") ?? current?.querySelector("h2[tabindex]"))?.focus({ preventScroll: true });
    if (stage.dataset.state !== "running") stage.closest(".pane").scrollTop = 0;
    current?.scrollIntoView({ block: "nearest" });
    // Where a step does not fit, the line that is graded matters more than its heading.
    if (stage.dataset.stage === "steps") current?.querySelector("blockquote")?.scrollIntoView({ block: "nearest" });
  }
  followAllSteps();
}

// With every step on view, the keys grade the one that the bar names, so it has to be in sight.
function followAllSteps() {
  const step = document.getElementById(`step-${document.getElementById("step-bar")?.dataset.step}`);
  if (!step || "gradedNext" in step.dataset) return;
  document.querySelector("[data-graded-next]")?.removeAttribute("data-graded-next");
  step.dataset.gradedNext = "";
  step.scrollIntoView({ block: "start" });
}

// A sleeping device or another tab may have left this page behind.
async function catchUp() {
  if (document.hidden || frame.dataset.state !== "running") return;
  const reply = await fetch(`${frame.dataset.url}/clock`).catch(() => null);
  if (!reply?.ok) return;
  const { state, elapsed } = await reply.json();
  if (frame.dataset.state !== "running") return;
  if (state === "running") clock?.set(elapsed);
  else if (!document.querySelector(".htmx-request")) location.reload();
}

document.addEventListener("htmx:after:swap", followStage);
document.addEventListener("visibilitychange", catchUp);
followStage();
catchUp();

// Otherwise the first formula to need one of these is laid out twice.
for (const font of [
  "1em KaTeX_AMS",
  "bold 1em KaTeX_Main",
  "italic bold 1em KaTeX_Math",
  "1em KaTeX_Size1",
  "1em KaTeX_Size2",
])
  document.fonts.load(font);
