// The Arithmetic tab: arrow keys walk its phases, pointing at a part shows its lines, and its table can be copied.
import { send } from "./live.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const SETTLE_MILLISECONDS = 90; // so that crossing a link on the way to another does not count
const showsLines = () => document.getElementById("phase") !== null;
let pointed = null;
let settling;

document.addEventListener("keydown", (event) => {
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!STEPS[event.key] || modified || !showsLines()) return;
  if (event.target.matches("input, select, textarea, [role=tab]")) return;
  event.preventDefault();
  send({ do: "walk", by: STEPS[event.key] });
});

function point({ target, pointerType }) {
  const part = (showsLines() && pointerType !== "touch" && target.closest("#drawing [data-part]")?.dataset.part) || null;
  clearTimeout(settling);
  // Any command would dismiss a notice.
  if (part === pointed || (part && document.querySelector("#notice .toast"))) return;
  settling = setTimeout(() => send({ do: "view", pointed: (pointed = part) }), SETTLE_MILLISECONDS);
}

document.addEventListener("pointerover", point);

// navigator.clipboard is missing on plain HTTP; a copy event works everywhere.
function copy(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const rows = [...document.getElementById(button.dataset.copy).querySelectorAll("tr:not(.roles)")];
  const textOf = (cell) => cell.dataset.text ?? cell.textContent.replaceAll("−", "-");
  if (copy(rows.map((row) => [...row.cells].map(textOf).join("\t")).join("\n"))) {
    document.getElementById("copied").textContent = button.dataset.done;
  }
});
