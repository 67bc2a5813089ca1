// The pages of classes: local times, the return code's dialog, and the lines of the form for goals.

const format = new Intl.DateTimeFormat(document.documentElement.lang === "en" ? undefined : document.documentElement.lang, {
  dateStyle: "medium",
  timeStyle: "short",
});

function finish() {
  for (const time of document.querySelectorAll("time[data-at]:empty")) time.textContent = format.format(1000 * time.dataset.at);
  for (const dialog of document.querySelectorAll("dialog[data-opens]")) {
    delete dialog.dataset.opens;
    dialog.showModal();
  }
}

finish();
document.addEventListener("htmx:after:swap", finish);

const rows = document.getElementById("goal-rows");

rows?.addEventListener("change", ({ target }) => {
  if (target.name === "measure") target.nextElementSibling.value = target.selectedOptions[0].dataset.bound;
});

document.getElementById("add-goal")?.addEventListener("click", () => {
  const row = rows.appendChild(rows.lastElementChild.cloneNode(true));
  row.querySelector("input").value = "";
  row.querySelector("select").focus();
});
