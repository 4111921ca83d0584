// A folder of CVs takes a while to send, and a second click would start it again.
const form = document.querySelector("[data-upload]");
const button = form.querySelector("button");
const status = form.querySelector("[role=status]");

form.addEventListener("submit", () => {
  const count = [...form.querySelectorAll("[type=file]")].reduce((sum, input) => sum + input.files.length, 0);
  button.disabled = true;
  status.textContent = `Sending ${count.toLocaleString("en")} ${count === 1 ? "file" : "files"}…`;
});
addEventListener("pageshow", () => {
  button.disabled = false;
  status.textContent = "";
});
