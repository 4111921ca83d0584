// Keeps a [data-live] region current while it holds a [data-running] element, and reloads the page when that ends.
const live = document.querySelector("[data-live]");

async function refresh() {
  try {
    const reply = await fetch(location.href);
    if (reply.redirected) return location.replace(reply.url);
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("[data-live]");
    if (reply.ok && !fresh?.querySelector("[data-running]")) return location.reload();
    if (reply.ok && !live.contains(document.activeElement)) live.replaceChildren(...fresh.childNodes);
  } catch {
    // The server is restarting; the next try will find it.
  }
  setTimeout(refresh, 1000);
}
if (live?.querySelector("[data-running]")) setTimeout(refresh, 1000);

for (const master of document.querySelectorAll("[data-selects]")) {
  master.hidden = false;
  master.addEventListener("change", () => {
    for (const box of document.getElementsByName(master.dataset.selects)) box.checked = master.checked;
  });
}
