// On the demo's page, a cell is saved when it is left, and all others follow their databases.
// A cell's defaultValue is what its database was last known to hold, so one that differs is being typed in.

const samples = document.getElementById("samples");
const trouble = document.getElementById("sample-trouble");
const interval = 400;

const cellsOf = (row) => row.querySelectorAll("input[id]");
const isTyped = (cell) => cell.value !== cell.defaultValue;

// Requests take turns, so that no answer shows a cell as it was before a save.
let turn = Promise.resolve();
const inTurn = (task) => (turn = turn.then(task));

// ask returns null if the hub does not answer.
async function ask(url, options) {
  try {
    const headers = { "Syncline-Live": "1" };
    const response = await fetch(url, { ...options, headers, redirect: "manual", signal: AbortSignal.timeout(15000) });
    return { ok: response.ok, page: new DOMParser().parseFromString(await response.text(), "text/html") };
  } catch {
    return null;
  }
}

async function post(url, fields) {
  const answer = await ask(url, { method: "POST", body: new URLSearchParams(fields), keepalive: true });
  const reason = answer?.page.querySelector("h1 + p")?.textContent ?? "The hub does not answer.";
  trouble.hidden = answer?.ok ?? false;
  trouble.textContent = trouble.hidden ? "" : `Not saved. ${reason}`;
  return trouble.hidden;
}

function hold(cell, value) {
  const typed = cell.value;
  cell.defaultValue = value;
  if (cell.value !== typed) cell.value = typed;
}

function save(cell) {
  const value = cell.value;
  inTurn(async () => {
    if (value === cell.defaultValue) return;
    const saved = await post(cell.form.action, { [cell.name]: value });
    cell.ariaInvalid = saved ? null : "true";
    if (saved) hold(cell, value);
  });
}

function highlight(element) {
  element.classList.add("changed");
  for (const animation of element.getAnimations()) animation.currentTime = 0;
}

function followCell(cell, value) {
  if (cell.defaultValue === value) return;
  if (!isTyped(cell)) cell.value = value;
  hold(cell, value);
  highlight(cell);
}

// followRows moves no row that stays, which would take the focus from it.
function followRows(list, fresh) {
  const rows = [...fresh.children];
  for (const row of [...list.children]) {
    if (!rows.some(({ id }) => id === row.id) && ![...cellsOf(row)].some(isTyped)) row.remove();
  }
  let previous = null;
  for (const row of rows) {
    const known = document.getElementById(row.id);
    if (known) {
      for (const cell of cellsOf(row)) followCell(document.getElementById(cell.id), cell.value);
    } else {
      previous ? previous.after(row) : list.prepend(row);
      highlight(row);
    }
    previous = known ?? row;
  }
}

async function follow() {
  if (!document.hidden) {
    const answer = await ask(location.href);
    document.getElementById("stale").hidden = answer?.ok ?? false;
    for (const list of answer?.ok ? samples.querySelectorAll("[data-rows]") : []) followRows(list, answer.page.getElementById(list.id));
  }
  setTimeout(inTurn, interval, follow);
}

for (const list of samples?.querySelectorAll("[data-rows]") ?? []) {
  list.addEventListener("focusout", ({ target }) => {
    // Turning to another window takes the focus too, but finishes no value.
    if (target.matches("input") && isTyped(target) && document.activeElement !== target) save(target);
  });
  list.addEventListener("keydown", ({ key, target }) => {
    if (key !== "Escape" || !target.matches("input")) return;
    target.value = target.defaultValue;
    target.ariaInvalid = null;
  });
  list.addEventListener("submit", (event) => {
    event.preventDefault();
    event.stopPropagation();
    if (event.submitter?.matches(".delete")) inTurn(() => post(event.submitter.formAction, {}));
    else [...cellsOf(event.target)].filter(isTyped).forEach(save);
  });
  list.addEventListener("animationend", ({ target }) => target.classList.remove("changed"));
}

if (samples) setTimeout(inTurn, interval, follow);
