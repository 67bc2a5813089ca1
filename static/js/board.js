// Pointer and keys on the plot of points. Strokes go into a field, and the server draws what they make.

const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP = 20;
const POINT_RADIUS = 6;
const form = document.getElementById("editor");
const byId = (id) => document.getElementById(id);
let place = null; // of the brush, in the plot's pixels
let stroke = null;

// Each axis is [first pixel, last pixel, first value, last value].
const axes = () => JSON.parse(form.querySelector("[data-axes]").dataset.axes);
const radius = () => (form.elements.tool.value === "point" ? POINT_RADIUS : Number(form.elements.brush.value));
const isInside = (pixels) => axes().every(([start, end], axis) => (pixels[axis] - start) * (pixels[axis] - end) <= 0);

function valuesAt(pixels) {
  return axes().map(([start, end, low, high], axis) => {
    const decimals = Math.min(100, Math.max(0, 3 - Math.floor(Math.log10(high - low))));
    return Number((low + ((pixels[axis] - start) / (end - start)) * (high - low)).toFixed(decimals));
  });
}

function moveTo(pixels) {
  place = pixels;
  const brush = byId("board").firstElementChild;
  for (const [name, value] of Object.entries({ cx: place[0], cy: place[1], r: radius() })) brush.setAttribute(name, value);
}

function extend() {
  stroke.last = place;
  stroke.all.at(-1).path.push(valuesAt(place));
  byId("strokes").value = JSON.stringify(stroke.all);
  form.dispatchEvent(new Event("change"));
}

function begin() {
  const reach = axes().map(([start, end, low, high]) => (radius() * (high - low)) / Math.abs(end - start));
  const { tool, label } = form.elements;
  const fresh = { tool: tool.value, label: Number(label.value), reach, path: [] };
  stroke = { all: [...JSON.parse(byId("strokes").value), fresh] };
  extend();
}

function follow({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(byId("board").getScreenCTM().inverse());
  moveTo([x, y]);
}

document.addEventListener("pointerdown", (event) => {
  if (event.target.id !== "board" || event.button) return;
  follow(event);
  if (isInside(place)) begin();
});

document.addEventListener("pointermove", (event) => {
  if (event.target.id !== "board") return;
  follow(event);
  const drags = stroke && form.elements.tool.value !== "point" && isInside(place);
  if (drags && Math.hypot(place[0] - stroke.last[0], place[1] - stroke.last[1]) > radius() / 2) extend();
});

for (const type of ["pointerup", "pointercancel"]) document.addEventListener(type, () => (stroke = null));

document.addEventListener("focusin", ({ target }) => {
  if (target.id === "board") moveTo(place && isInside(place) ? place : axes().map(([start, end]) => (start + end) / 2));
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const commands = event.ctrlKey || event.metaKey;
  if (commands && key === "z" && byId("board") && !target.matches("input:not([type])")) {
    byId("undo").click();
  } else if (target.id !== "board" || commands) {
    return;
  } else if (MOVES[key]) {
    const to = place.map((at, axis) => at + MOVES[key][axis] * (event.shiftKey ? KEY_STEP / 10 : KEY_STEP));
    if (isInside(to)) moveTo(to);
  } else if (key === " " || key === "Enter") {
    if (isInside(place)) begin();
    stroke = null;
  } else if (byId(`class-${key}`)) {
    byId(`class-${key}`).checked = true;
  } else return;
  event.preventDefault();
});
