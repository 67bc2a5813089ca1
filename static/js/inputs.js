// Controls say what they do in their markup:
//   data-do='{"do": ...}'  sends that command, with a field's value or a form's fields added
//   data-view="name"       sets that field of the view to the control's value
import { send } from "./live.js";

const CONTROL = "[data-do], [data-view]:not(#page)";
const FIELD = "input, select, textarea";
const ANSWER_MS = 600; // frames drawn before a command arrived may still come for about this long
let held = null;
let typedIn = null;
let changed = null;
let changedAt = 0;
let focusedOn = null; // the text of the field that has the focus, as last seen

function act(control) {
  const value = control.type === "checkbox" ? control.checked : (control.dataset.value ?? control.value);
  if (control.dataset.view) return send({ do: "view", [control.dataset.view]: value });
  const command = JSON.parse(control.dataset.do);
  if (control.matches("form")) return send({ ...command, ...Object.fromEntries(new FormData(control)) });
  return send(control.matches(FIELD) ? { ...command, value } : command);
}

document.addEventListener("click", ({ target }) => {
  const control = target.closest(CONTROL);
  if (control && !control.matches(`${FIELD}, form`)) act(control);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches(CONTROL) && target.type !== "range") act(target);
});

document.addEventListener("input", ({ target }) => {
  if (target.matches(CONTROL) && target.type === "range") act(target);
});

document.addEventListener("submit", (event) => {
  if (!event.target.matches(CONTROL)) return;
  event.preventDefault();
  act(event.target);
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (target.matches("svg [role=button]") && (key === "Enter" || key === " ")) {
    event.preventDefault();
    act(target);
  } else if (key === "Escape" && document.querySelector(".popover, .probe, .neuron .value, #notice .toast")) {
    send({ do: "view", selected: null, probe: null });
  } else if (target.matches("[role=tab]") && (key === "ArrowLeft" || key === "ArrowRight")) {
    const next = key === "ArrowLeft" ? target.previousElementSibling : target.nextElementSibling;
    next?.focus();
    next?.click();
  }
});

document.addEventListener("pointerdown", ({ target }) => (held = target));
for (const type of ["pointerup", "pointercancel"]) document.addEventListener(type, () => (held = null));

// A morph changes attributes, which a control ignores once it has been used. Those not in use follow the server.
function follow(control) {
  if (control.type === "checkbox") return (control.checked = control.defaultChecked);
  const value = control.matches("select") ? control.querySelector("[selected]")?.value : control.defaultValue;
  if (value !== undefined && control.value !== value) control.value = value;
}

document.addEventListener("input", ({ target }) => (typedIn = target.type === "range" ? null : target));
document.addEventListener("change", ({ target }) => ([typedIn, changed, changedAt] = [null, target, performance.now()]));
document.addEventListener("focusout", () => (typedIn = changed = null));
document.addEventListener("focusin", ({ target }) => (focusedOn = target.value));

document.addEventListener("frame", () => {
  const inUse = [held?.type === "range" && held, typedIn, performance.now() - changedAt < ANSWER_MS && changed];
  for (const control of document.querySelectorAll(`:is(${FIELD}):is(${CONTROL})`)) {
    if (!inUse.includes(control)) follow(control);
  }
  // New text drops the selection, and what is typed next would join the old number instead of replacing it.
  const field = document.activeElement;
  if (field?.matches("input[data-select]") && field !== typedIn && field.value !== focusedOn) field.select();
  focusedOn = field?.value;
});
