// What every page has: the theme switch, fields that select their text on focus, word of a server that is away,
// and signing out.

document.getElementById("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  document.cookie = `somalab_theme=${root.dataset.theme}; path=/; max-age=34560000; samesite=lax`;
});

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("input[data-select]")) target.select();
});

const unreachable = document.getElementById("unreachable");

// 502 and 504 come from a proxy, whose page must not be swapped into ours.
document.addEventListener("htmx:before:response", (event) => {
  unreachable.hidden = ![502, 504].includes(event.detail.ctx.response.status);
  if (!unreachable.hidden) event.preventDefault();
});

document.addEventListener("htmx:error", ({ detail: { ctx } }) => {
  if (ctx && !ctx.response) unreachable.hidden = false;
});

// Signing out clears the browser's other tabs too, or the next person at the computer could read them.
const signingOut = new BroadcastChannel("signing out");
signingOut.addEventListener("message", () => location.replace(document.getElementById("leave-link").href));
document.addEventListener("htmx:before:response", ({ target, detail: { ctx } }) => {
  if (target.id === "leave" && ctx.response.status === 200) signingOut.postMessage(null);
});
