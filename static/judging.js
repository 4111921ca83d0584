// Autosave, the offline queue and the keys. The pages work without any of it.
const form = document.getElementById("tags");
const link = document.querySelector("[data-link]")?.dataset.link;
const words = form?.dataset ?? {};
const rows = [...document.querySelectorAll(".tag")];
const status = document.getElementById("status");

// The queue. Each unsent rating has a key of its own in localStorage, so tabs never overwrite each other's.
const unsent = new Map();
let kept = true;
const newer = (a, b) => !b || a.seq > b.seq || (a.seq === b.seq && a.grade > b.grade);

function storage(action) {
  try {
    return action(localStorage);
  } catch {
    kept = false;
  }
}

const keysOf = (path) => storage((s) => Object.keys(s).filter((key) => key.startsWith(path))) ?? [];
const keyOf = (rating) => `${link}${rating.tag}/${rating.seq}`;

function gather() {
  for (const key of keysOf(link)) {
    const rating = storage((s) => JSON.parse(s.getItem(key)));
    if (rating) unsent.set(key, rating);
  }
  unsent.forEach(show);
}

function forget(key) {
  unsent.delete(key);
  storage((s) => s.removeItem(key));
}

// What the page shows for each tag, and the time of the click behind it.
const gradeIn = (row) => Number(row.querySelector("[checked]")?.value) || null;
const shown = new Map(rows.map((row) => [row.id, { grade: gradeIn(row), seq: Number(row.dataset.seq ?? 0) }]));

function show(rating) {
  if (!shown.has(rating.tag)) return;
  if (newer(rating, shown.get(rating.tag))) shown.set(rating.tag, rating);
  for (const radio of document.getElementsByName(rating.tag)) {
    radio.checked = Number(radio.value) === shown.get(rating.tag).grade;
  }
  const rated = [...shown.values()].filter((each) => each.grade).length;
  document.getElementById("rated").textContent = form.querySelector("progress").value = rated;
}

function tell(state) {
  if (!status || status.textContent === words[state]) return;
  status.textContent = words[state];
  status.className = state === "saved" || state === "saving" ? "" : "trouble";
}

// Saving. Clicks are timed by the server's clock, which every reply corrects.
let drift = Number(words.now ?? Date.now()) - Date.now();
let sending, retry, waitingButton, leaving;
let pause = 1000;

async function ask(ratings) {
  const body = ratings && JSON.stringify({ ratings });
  const post = body && { method: "POST", body, keepalive: body.length < 30000, headers: { "Content-Type": "application/json" } };
  const reply = await fetch(`${link}ratings`, { ...post, signal: AbortSignal.timeout?.(15000) });
  const answer = await reply.json();
  // A network's sign-in page, or a proxy, may answer in our place.
  if (!answer.now) throw new Error("not our reply");
  drift = answer.now - Date.now();
  return answer;
}

async function catchUp() {
  (await ask()).ratings?.forEach(show);
}

async function send() {
  clearTimeout(retry);
  try {
    let whole = true;
    do {
      const batch = [...unsent].slice(0, 300);
      const answer = await ask(batch.map(([, rating]) => rating));
      if (answer.error && !answer.strange) return refuse();
      for (const [key, rating] of batch) if (!answer.strange || answer.strange.includes(rating.tag)) forget(key);
      whole &&= !answer.strange?.some((tag) => shown.has(tag));
      if (form && answer.applied < batch.length) await catchUp();
    } while (unsent.size);
    pause = 1000;
    if (!whole) return refuse();
    tell("saved");
    if (waitingButton) submit(waitingButton);
  } catch {
    tell(waitingButton?.name === "finish" ? "later" : kept ? "offline" : "unkept");
    retry = setTimeout(flush, pause);
    pause = Math.min(pause * 1.5, 8000);
  } finally {
    sending = false;
  }
}

function refuse() {
  tell("refused");
  if (waitingButton) location.reload();
}

function flush() {
  if (sending || !(unsent.size || waitingButton || status?.className)) return;
  sending = true;
  send();
}

function rate(row, grade) {
  const seq = Math.max(Math.round(Date.now() + drift), shown.get(row.id).seq + 1);
  const rating = { tag: row.id, grade, seq };
  show(rating);
  if ("preview" in words) return;
  unsent.set(keyOf(rating), rating);
  storage((s) => s.setItem(keyOf(rating), JSON.stringify(rating)));
  if (!status.className) tell("saving");
  flush();
}

// Everything is saved by now, so the plain submit is told that nothing differs.
function submit(button) {
  form.elements.shown.value = [...shown].map(([tag, { grade }]) => `${tag}:${grade}`).join(" ");
  waitingButton = null;
  leaving = true;
  button.click();
  leaving = false;
}

// Moving. Past the middle of the screen the list comes to the finger, a row for each tap.
function visit(row, smoothly) {
  (row ?? form.elements.finish).focus({ preventScroll: true });
  if (!row) return;
  const { top, bottom } = row.getBoundingClientRect();
  const distance = top < 0 ? top - 16 : Math.max(0, Math.min(top - 16, bottom - innerHeight * 0.7));
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  scrollBy({ top: distance, behavior: smoothly && !calm ? "smooth" : "instant" });
}

const after = (row) => rows[rows.indexOf(row) + 1];
const firstUnrated = () => rows.find((row) => !shown.get(row.id).grade);

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const row = event.target.closest(".tag") ?? (event.target === form ? (firstUnrated() ?? rows[0]) : null);
  const digit = /^(?:Digit|Numpad)?([0-4])$/.exec(/^(\d|Arrow|End|Page|Insert)/.test(event.key) ? event.key : event.code);
  const sideways = event.target.type !== "radio";
  if (event.key === "ArrowUp" || (sideways && event.key === "ArrowLeft")) {
    visit(row ? (rows[rows.indexOf(row) - 1] ?? row) : rows.at(-1));
  } else if (!row) {
    return;
  } else if (event.key === "ArrowDown" || (sideways && event.key === "ArrowRight")) {
    visit(after(row));
  } else if (digit?.[1] === "0" || event.key === "Backspace" || event.key === "Delete") {
    rate(row, null);
  } else if (digit && !event.repeat) {
    rate(row, Number(digit[1]));
    visit(after(row));
  } else {
    return;
  }
  event.preventDefault();
}

async function toggleEvidence(button, row) {
  const open = row.querySelector(".evidence");
  button.setAttribute("aria-expanded", !open);
  if (open) return open.remove();
  const box = Object.assign(document.createElement("div"), { className: "evidence", ariaLive: "polite" });
  row.append(box);
  try {
    const reply = await ("preview" in words
      ? fetch(`${location.search}&evidence=${row.id}`)
      : fetch(`${link}evidence`, { method: "POST", body: new URLSearchParams({ evidence: row.id }) }));
    if (!reply.ok) throw new Error("refused");
    box.innerHTML = await reply.text();
  } catch {
    box.textContent = words.failed;
  }
}

function onSubmit(event) {
  if (leaving) return;
  event.preventDefault();
  const button = event.submitter;
  const row = button.closest(".tag");
  if (button.name === "clear") {
    rate(row, null);
    row.focus({ preventScroll: true });
  } else if (button.name === "evidence") {
    toggleEvidence(button, row);
  } else if (button.name === "save") {
    visit(after(document.activeElement.closest(".tag")));
  } else {
    waitingButton = button;
    flush();
  }
}

function resume() {
  if (document.hidden || !link) return;
  gather();
  flush();
  if (form) catchUp().catch(() => {});
}

if (form) {
  document.querySelector(".keys").hidden = false;
  for (const row of rows) {
    row.tabIndex = -1;
    // A tap may have come before this script did.
    const tapped = Number(row.querySelector(":checked")?.value);
    if (tapped && tapped !== gradeIn(row)) rate(row, tapped);
  }
  form.addEventListener("keydown", onKey);
  form.addEventListener("submit", onSubmit);
  form.addEventListener("click", ({ target, detail }) => {
    if (target.type !== "radio") return;
    const row = target.closest(".tag");
    rate(row, Number(target.value));
    // The arrow keys click too, on their way through the grades.
    if (detail) visit(after(row), true);
  });
}
if (link) {
  gather();
  flush();
  addEventListener("online", resume);
  addEventListener("focus", resume);
  addEventListener("storage", resume);
  addEventListener("pageshow", (event) => event.persisted && resume());
  document.addEventListener("visibilitychange", resume);
  setInterval(resume, 20000);
  addEventListener("pagehide", () => unsent.size && ask([...unsent.values()].slice(0, 300)).catch(() => {}));
  addEventListener("beforeunload", (event) => unsent.size && !kept && event.preventDefault());
}
if (form) {
  const next = rows.find((row) => `#${row.id}` === location.hash) ?? firstUnrated() ?? rows[0];
  next === rows[0] ? next.focus({ preventScroll: true }) : visit(next);
}

const forgotten = document.querySelector("[data-forget]");
if (forgotten) keysOf(forgotten.dataset.forget).forEach(forget);

const copy = document.querySelector("[data-copy]");
if (copy && navigator.clipboard) {
  copy.hidden = false;
  copy.onclick = () => navigator.clipboard.writeText(copy.dataset.copy).then(() => (copy.textContent = copy.dataset.done));
}
