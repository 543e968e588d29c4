// Asks before a request that needs it, and says so when one fails. A failure leaves the page as it was.

const UNREACHABLE = "Blankboard cannot be reached, so that was not saved. Your work is still here.";
const SIGNED_OUT = "You are signed out."; // how the server's reply to a lapsed sign-in begins
const trouble = document.getElementById("trouble");
const retryButton = trouble.querySelector("[value=retry]");
let retry = null;

// It opens in a tab of its own, so that whatever is unsaved here stays here.
const signIn = Object.assign(document.createElement("a"), {
  href: `${document.documentElement.dataset.root}/sign-in?next=/signed-in`,
  target: "_blank",
  rel: "opener",
  textContent: "Sign in again",
});

/** Show a message until it is dismissed. `again`, if given, is offered as Retry. */
export function showTrouble(message, again = null) {
  retry = again;
  retryButton.hidden = !again;
  trouble.hidden = false;
  trouble.querySelector("p").textContent = message;
  if (message.includes(SIGNED_OUT)) trouble.querySelector("p").append(" ", signIn);
}

/** Work that the server has not got, each with how to send it again. Leaving the page asks first. */
export const owed = new Map();
addEventListener("beforeunload", (event) => owed.size && event.preventDefault());

function sendOwed() {
  const sends = [...owed.values()];
  owed.clear();
  for (const send of sends) send();
}

trouble.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  trouble.hidden = true;
  if (target === retryButton) retry();
});

// A form with an `hx-trigger` of its own has to name `submit` in it, or this would leave the page.
function repeat({ sourceElement, request }) {
  return () => {
    if (sourceElement.matches("form")) sourceElement.requestSubmit(request.submitter ?? undefined);
    else if (sourceElement.matches("a, button")) sourceElement.click();
    else location.reload();
  };
}

function offerRetry(message, ctx) {
  showTrouble(message, repeat(ctx));
  if (!ctx.sourceElement.matches("[data-autosave]")) return;
  owed.set(ctx.sourceElement, repeat(ctx));
  ctx.sourceElement.querySelector("[aria-live]")?.replaceChildren("Not saved yet");
}

document.addEventListener("htmx:error", ({ detail: { ctx } }) => {
  if (ctx && !ctx.response) offerRetry(UNREACHABLE, ctx);
});

document.addEventListener("htmx:after:request", (event) => {
  const { ctx } = event.detail;
  const { status, headers } = ctx.response;
  if (status < 400) {
    if (ctx.request.method === "GET") return;
    trouble.hidden = true;
    owed.delete(ctx.sourceElement);
    return sendOwed();
  }
  event.preventDefault();
  // Blankboard explains itself in plain text. Anything else comes from a proxy that could not reach it.
  const isOurs = headers.get("Content-Type")?.startsWith("text/plain");
  const message = isOurs ? ctx.text : UNREACHABLE;
  if (status >= 500 || status === 401) offerRetry(message, ctx);
  else showTrouble(message);
});

document.addEventListener("htmx:confirm", (event) => {
  const { ctx, issueRequest, dropRequest } = event.detail;
  const dialog = document.getElementById("confirm");
  event.preventDefault();
  dialog.querySelector("p").textContent = ctx.confirm;
  const [yes, no] = dialog.querySelectorAll("button");
  const asker = ctx.request.submitter ?? ctx.sourceElement;
  const isDangerous = asker.matches(".danger");
  Object.assign(yes, { textContent: asker.textContent, className: isDangerous ? "danger" : "primary" });
  dialog.returnValue = "";
  dialog.addEventListener("close", () => (dialog.returnValue ? issueRequest() : dropRequest()), { once: true });
  dialog.showModal();
  (isDangerous ? no : yes).focus();
});
