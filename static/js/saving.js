// The menu that copies or saves a table or a figure. templates/saver.html says how its buttons are marked.
import { asPng, asSvg } from "./snapshot.js";

const menu = document.getElementById("save-menu");
const words = menu.dataset;
const TOLD_MS = 4000;
let chosen = null;
let forgetting;

function tell(text) {
  const toast = Object.assign(document.createElement("p"), { className: "toast", textContent: text });
  document.getElementById("saved").replaceChildren(toast);
  clearTimeout(forgetting);
  forgetting = setTimeout(() => toast.remove(), TOLD_MS);
}

const subjectOf = (button) =>
  button.dataset.of ? button.ownerDocument.getElementById(button.dataset.of) : button.closest("table, figure, [data-figure]");

function textOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.nodeType !== Node.ELEMENT_NODE || node.matches("button:not(.link), select, svg, [type=checkbox]")) return "";
  if (node.matches("input")) return node.value;
  const parts = node.dataset.text ?? [...node.childNodes].map(textOf).join("");
  return node.matches("span + span, small") ? ` ${parts}` : parts;
}

const tidy = (node) => (node ? textOf(node).replace(/[ \t\r\n]+/g, " ").trim() : "");

function cellsOf(table) {
  const head = [...(table.tHead?.rows ?? [])].slice(-1);
  const rows = [...head, ...table.querySelectorAll(":scope > :is(tbody, tfoot) > tr")].map((row) =>
    [...row.cells].flatMap((cell) => Array(cell.colSpan).fill(tidy(cell))),
  );
  // A last column of nothing but buttons is left out.
  if (rows.length > 1 && rows.slice(1).every((row) => !row.at(-1))) rows.forEach((row) => row.pop());
  return { head: head.length ? rows.shift() : [], rows };
}

// The same button in the lab's open tab, drawn again by the server without its pages.
async function unpaged(button) {
  const place = [...document.querySelectorAll("#tab .saver")].indexOf(button);
  const { send } = await import("./live.js");
  const [holder, whole] = [document.getElementById("whole-tab"), Date.now()];
  const markup = await new Promise((resolve) => {
    const watch = new MutationObserver(() => {
      if (holder.firstElementChild?.dataset.asked !== `${whole}`) return;
      watch.disconnect();
      resolve(holder.textContent);
    });
    watch.observe(holder, { childList: true, subtree: true, attributes: true });
    send({ do: "view", whole });
  });
  send({ do: "view", whole: null });
  return new DOMParser().parseFromString(markup, "text/html").querySelectorAll(".saver")[place];
}

// Gives a way to ask the server for the table in any format.
async function tableOf(button, name) {
  const headers = { "HX-Request": "true", "Content-Type": "application/json" };
  const { address } = button.dataset;
  if (address) return { as: (format) => fetch(`${address}${address.includes("?") ? "&" : "?"}format=${format}`, { headers }) };
  const whole = button.matches("#tab [data-more]") ? await unpaged(button) : button;
  const body = JSON.stringify({ name, ...cellsOf(subjectOf(whole)) });
  return { cut: "more" in whole.dataset, as: (format) => fetch(`${words.root}/tables?format=${format}`, { method: "POST", headers, body }) };
}

// navigator.clipboard is missing on plain HTTP; a copy event works everywhere, for some seconds after a click.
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

function save(blob, download) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function takeTable(it, format) {
  if (format === "tsv" && it.text !== undefined) return copy(it.text) && tell(words.copied);
  const table = await tableOf(it.button, it.name);
  const answer = await table.as(format);
  if (!answer.ok) return tell(new DOMParser().parseFromString(await answer.text(), "text/html").body.textContent);
  if (format !== "tsv") {
    save(await answer.blob(), decodeURIComponent(answer.headers.get("Content-Disposition").split("UTF-8''")[1]));
    return table.cut && tell(words.cut);
  }
  it.text = await answer.text();
  if (copy(it.text)) return tell(table.cut ? words.cut : words.copied);
  menu.showPopover({ source: it.button });
  tell(words.again);
}

async function takeFigure({ subject, name }, format) {
  const drawing = await asSvg(subject, name, `${words.root}/static/vendor/inter.woff2`);
  save(format === "png" ? await asPng(drawing) : new Blob([drawing], { type: "image/svg+xml" }), `${name}.${format}`);
}

function nameOf(button, subject) {
  const title = subject.querySelector("caption:not(.bare), h2") ?? subject.closest("#tab")?.parentElement.querySelector("[aria-selected=true]");
  const text = button.dataset.name || (title?.matches("button") ? title.textContent : tidy(title));
  return (text || subject.querySelector("svg[aria-label]")?.ariaLabel || document.title).slice(0, 100);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest(".saver");
  if (!button) return;
  const subject = subjectOf(button);
  chosen = { button, subject, name: nameOf(button, subject), kind: subject.matches("table") ? "table" : "figure" };
  for (const section of menu.children) section.hidden = section.dataset.for !== chosen.kind;
});

document.addEventListener("click", ({ target }) => {
  const field = document.getElementById(target.closest("[data-copy]")?.dataset.copy);
  if (field && copy(field.value)) tell(words.copied);
});

menu.addEventListener("toggle", ({ newState }) => newState === "open" && menu.querySelector("section:not([hidden]) button").focus());

menu.addEventListener("click", ({ target }) => {
  const format = target.closest("button")?.value;
  if (format) (chosen.kind === "table" ? takeTable : takeFigure)(chosen, format).catch(() => tell(words.failed));
});
