// Sends an export as the body of a request, which lets the server write it straight to disk.
import { showTrouble } from "./requests.js";

const UNREACHABLE = "The file did not get through. Check the connection, and any proxy's limit on uploads, then retry.";
const form = document.getElementById("import");
const button = form.querySelector("button");
const outcome = document.getElementById("import-outcome");

async function send() {
  const { file, cards } = form.elements;
  const url = `${form.action}?cards=${Boolean(cards?.checked)}`;
  const response = await fetch(url, { method: "POST", body: file.files[0] });
  const text = await response.text();
  if (response.ok) return text;
  const isOurs = response.headers.get("Content-Type")?.startsWith("text/plain");
  fail(isOurs ? text : UNREACHABLE, !isOurs || response.status >= 500 || response.status === 401);
}

function fail(message, canRetry) {
  outcome.textContent = "";
  showTrouble(message, canRetry ? () => form.requestSubmit() : null);
}

// The form above would otherwise save its old values over the settings that have just come in.
async function refreshSettings() {
  const page = new DOMParser().parseFromString(await (await fetch(location.pathname)).text(), "text/html");
  document.querySelector("main > form").replaceChildren(...page.querySelector("main > form").childNodes);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  button.disabled = true;
  document.getElementById("trouble").hidden = true;
  outcome.textContent = "Importing. A large file can take a minute or two.";
  try {
    const report = await send();
    if (!report) return;
    await refreshSettings();
    outcome.innerHTML = report;
  } catch {
    fail(UNREACHABLE, true);
  } finally {
    button.disabled = false;
  }
});
