// Line numbers and fault marks, drawn on an unseen copy of the text that wraps as the text box does.

const box = document.getElementById("text");
const lines = document.getElementById("lines");
const findings = document.getElementById("findings");

export function drawLines() {
  const texts = box.value.split("\n");
  const rows = [...lines.children];
  for (const [index, text] of texts.entries()) {
    const row = rows[index] ?? lines.appendChild(document.createElement("div"));
    if (row.textContent !== text) row.textContent = text;
  }
  for (const row of rows.slice(texts.length)) row.remove();
}

export function goToLine(number) {
  const before = box.value.split("\n").slice(0, number - 1);
  const start = before.reduce((length, text) => length + text.length + 1, 0);
  box.focus({ preventScroll: true });
  box.setSelectionRange(start, start);
  lines.children[number - 1]?.scrollIntoView({ block: "center" });
}

export function showFaults(faults, onChoice) {
  for (const row of lines.querySelectorAll(".faulty")) row.className = "";
  const items = faults.map(([line, message]) => {
    lines.children[line - 1]?.classList.add("faulty");
    const [item, button] = ["li", "button"].map((tag) => document.createElement(tag));
    button.className = "small";
    button.textContent = `Line ${line}`;
    button.addEventListener("click", () => onChoice(line));
    item.append(button, message);
    return item;
  });
  // The list is read aloud when it changes, so the same faults are left as they are.
  if (items.map((item) => item.textContent).join("") !== findings.textContent) findings.replaceChildren(...items);
}
