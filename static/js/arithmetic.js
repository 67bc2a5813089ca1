// The Arithmetic tab: arrow keys walk its phases, and pointing at a part shows its lines.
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
