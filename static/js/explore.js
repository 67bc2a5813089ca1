// The address follows the knobs, so that it can be shared; dragging on a chart moves the activations' point.

const form = document.getElementById("knobs");
form.addEventListener("change", () => history.replaceState(history.state, "", `?${new URLSearchParams(new FormData(form))}`));

function drag({ type, target, buttons, clientX }) {
  const slider = form.elements.net;
  const axis = target.closest(".chart > svg")?.querySelector(".rule")?.getBoundingClientRect();
  if (!slider || !axis || (buttons !== 1 && type !== "pointerup")) return;
  slider.value = Number(slider.min) + ((clientX - axis.left) / axis.width) * (slider.max - slider.min);
  slider.dispatchEvent(new Event(type === "pointerup" ? "change" : "input", { bubbles: true }));
}

for (const type of ["pointerdown", "pointermove", "pointerup"]) document.addEventListener(type, drag);
