// Offers tags while a search is being typed.
for (const box of document.querySelectorAll("[data-suggestions]")) {
  const list = Object.assign(document.createElement("datalist"), { id: `${box.id}-suggestions` });
  box.after(list);
  box.setAttribute("list", list.id);
  let timer;

  async function suggest() {
    const typed = box.value;
    const reply = await fetch(`${box.dataset.suggestions}?${new URLSearchParams({ q: typed })}`);
    const { results = [] } = await reply.json();
    if (box.value === typed) list.replaceChildren(...results.map((text) => new Option("", text)));
  }

  box.addEventListener("input", () => {
    clearTimeout(timer);
    // Searching works as well without suggestions.
    if (box.value.trim().length >= 3) timer = setTimeout(() => suggest().catch(() => {}), 250);
  });
}
