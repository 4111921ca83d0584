// Marks results by click or key without leaving the page. Rows down to the one in hand never move.
function enhance(form) {
  const list = form.querySelector(".hits");
  const status = form.querySelector("[role=status]");
  const labelling = form.dataset.marking === "labels";
  const rows = new Map([...list.children].map((row) => [row.dataset.key, row]));
  // Requests go one at a time, so that they are applied in the order of the clicks.
  let queue = Promise.resolve();
  let waiting = 0;
  let saved = Object.fromEntries(
    [...rows].filter(([, row]) => row.dataset.mark !== "none").map(([key, row]) => [key, row.dataset.mark === "yes"]),
  );

  const inHand = () => document.activeElement.closest("[data-key]");

  function show(row, mark) {
    row.dataset.mark = mark;
    for (const button of row.querySelectorAll("[data-gives]")) button.ariaPressed = button.dataset.gives === mark;
  }

  function arrange(order, whole) {
    const held = inHand();
    const now = [...list.children];
    const fixed = whole || !held ? [] : now.slice(0, now.indexOf(held) + 1);
    const wanted = [...new Set([...fixed, ...order.map((key) => rows.get(key)).filter(Boolean)])];
    if (!held) return list.append(...wanted);
    // The row in hand is never taken out of the page, so it keeps the focus, and the page scrolls to keep it still.
    const top = held.getBoundingClientRect().top;
    held.before(...wanted.slice(0, wanted.indexOf(held)));
    held.after(...wanted.slice(wanted.indexOf(held) + 1));
    scrollBy(0, held.getBoundingClientRect().top - top);
  }

  async function post(fields) {
    const body = new URLSearchParams({ csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value, ...fields });
    if (fields.mark && !labelling) for (const row of list.children) body.append("seen", row.dataset.key);
    // A button named "action" hides the form's own property.
    const reply = await fetch(form.getAttribute("action"), { method: "POST", body, headers: { Accept: "application/json" } });
    return reply.json();
  }

  function send(fields) {
    waiting++;
    form.ariaBusy = true;
    queue = queue.then(async () => {
      const state = await post(fields).catch(() => ({ error: "That was not saved. Try again, or reload the page." }));
      status.textContent = state.error ?? state.status;
      status.classList.toggle("fault", Boolean(state.error));
      saved = state.marks ?? saved;
      if (state.order) {
        form.elements.method.value = state.method;
        arrange(state.order, !fields.mark);
      }
      if (state.order && fields.action === "reorder") {
        if (inHand()) list.firstElementChild.focus();
        else if (list.getBoundingClientRect().top < 0) list.scrollIntoView();
      }
      if (--waiting) return;
      form.ariaBusy = false;
      for (const [key, row] of rows) show(row, Object.hasOwn(saved, key) ? (saved[key] ? "yes" : "no") : "none");
    });
  }

  function mark(row, gives, toggle) {
    show(row, toggle && row.dataset.mark === gives ? "none" : gives);
    send({ mark: `${row.dataset.mark} ${row.dataset.key}` });
  }

  const act = (action) => send({ action, method: form.elements.method.value });

  form.addEventListener("submit", async (event) => {
    const button = event.submitter;
    const leaves = "leaves" in button.dataset;
    if (leaves && !waiting) return;
    event.preventDefault();
    if (leaves) return queue.then(() => setTimeout(() => form.requestSubmit(button)));
    if (button.name !== "mark") return act(button.value);
    button.focus({ preventScroll: true }); // Safari gives a clicked button no focus.
    mark(button.closest("[data-key]"), button.dataset.gives, true);
  });

  form.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select")) return;
    const row = inHand();
    const key = event.key.toLowerCase();
    if (key === "j" || (row && key === "arrowdown")) (row ? row.nextElementSibling : list.firstElementChild)?.focus();
    else if (row && (key === "k" || key === "arrowup")) row.previousElementSibling?.focus();
    else if (row && (key === "y" || key === "n") && !event.repeat) {
      mark(row, key === "y" ? "yes" : "no", !labelling);
      if (labelling) row.nextElementSibling?.focus();
    } else if (!labelling && (key === "u" || key === "r")) act(key === "u" ? "undo" : "reorder");
    else return;
    event.preventDefault();
  });

  form.querySelector(".keys").hidden = false;
  list.firstElementChild.tabIndex = 0;
  if (!location.hash) list.firstElementChild.focus({ preventScroll: true });
  if (labelling) return;
  form.elements.method.addEventListener("change", () => act("reorder"));
  // Embedding a list takes a second or so. It is done while the first results are being read.
  setTimeout(() => waiting || post({ action: "prepare" }).catch(() => {}), 1000);
}

document.querySelectorAll("[data-marking]").forEach(enhance);
