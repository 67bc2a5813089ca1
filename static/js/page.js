// What every page has: the theme switch, and fields that select their text on focus.

document.getElementById("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  document.cookie = `somalab_theme=${root.dataset.theme}; path=/; max-age=34560000; samesite=lax`;
});

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("input[data-select]")) target.select();
});
