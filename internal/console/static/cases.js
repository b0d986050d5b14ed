// The keys of the inbox and of a case's page. Each does what a link, a button or a box on the page does.

const rows = [...document.querySelectorAll("#inbox tbody tr")];
const boxOf = (row) => row?.querySelector("[name=case]");
const boxes = rows.map(boxOf).filter(Boolean);
const pageBox = document.getElementById("tick-page");
const currentRow = () => rows.find((row) => row.contains(document.activeElement));

function showTicks() {
  const ticked = boxes.filter((box) => box.checked).length;
  pageBox.checked = ticked === boxes.length;
  pageBox.indeterminate = ticked > 0 && !pageBox.checked;
  document.getElementById("ticked").textContent = `${ticked} ticked`;
}

if (pageBox) {
  pageBox.closest("label").hidden = false;
  pageBox.addEventListener("input", () => boxes.forEach((box) => (box.checked = pageBox.checked)));
  pageBox.form.addEventListener("change", showTicks);
  window.addEventListener("pageshow", showTicks);
}

function move(by) {
  const to = Math.min(Math.max(rows.indexOf(currentRow()) + by, 0), rows.length - 1);
  rows[to].querySelector("a").focus();
}

function press(target) {
  // With nothing ticked, an action is for the case that has the focus.
  if (target.form?.id === "inbox" && !target.form.querySelector(":checked")) {
    if (!currentRow()) return;
    boxOf(currentRow()).click();
  }
  target.focus();
  // What destroys or rewrites takes a second key, Enter.
  if (!target.matches(".harmful")) target.click();
}

function actionOf({ key, repeat }) {
  if (rows.length > 0 && (key === "j" || key === "k")) return () => move(key === "j" ? 1 : -1);
  // A key that is held down must not decide one case after another.
  if (repeat) return null;
  if (key === "x" && currentRow()) return () => boxOf(currentRow())?.click();
  if (key === "Enter" && currentRow() && document.activeElement.matches("input")) return () => currentRow().querySelector("a").click();
  const target = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  return target && (() => press(target));
}

if (document.getElementById("case-keys")) {
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("select, textarea, input:not([type=checkbox], [type=radio])");
    if (event.key === "Enter" && event.repeat && !isTyping) return event.preventDefault();
    const action = !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey && actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
