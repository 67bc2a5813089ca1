// What the editors share: Enter and arrows in fields, and a warning before unsaved work is left.

const form = document.getElementById("editor");
const ROW_STEPS = { ArrowUp: -1, ArrowDown: 1, Enter: 1 };
let unsaved = false;

form.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const cell = target.matches(".cells tbody input") && target.closest("td");
  if (key === "Enter" && target.dataset.enter) {
    document.getElementById(target.dataset.enter).click();
  } else if (cell && key === "Enter" && "last" in cell.parentElement.dataset) {
    document.getElementById("add-row").click();
  } else if (cell && ROW_STEPS[key]) {
    const row = cell.closest("table").rows[cell.parentElement.rowIndex + ROW_STEPS[key]];
    row?.cells[cell.cellIndex].querySelector("input").focus();
  } else return;
  event.preventDefault();
});

form.addEventListener("change", () => (unsaved = true));
form.addEventListener("submit", ({ submitter }) => (unsaved = !["save", "keep"].includes(submitter?.value)));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

document.addEventListener("htmx:after:swap", () => {
  unsaved = true; // a save that works leaves the page without a swap
  const wanted = form.querySelector("[data-focus]");
  wanted?.removeAttribute("data-focus");
  wanted?.focus();
});

// A file that was refused must not go along with every later request.
document.addEventListener("htmx:after:request", () => {
  for (const input of form.querySelectorAll("input[type=file]")) input.value = "";
});
