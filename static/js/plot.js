// The pointer on the plot: a click follows that point through the network, a drag moves a neuron's line.
import { send } from "./live.js";

const NEAR_END = 0.25; // of a line's length: dragging there turns it, elsewhere slides it
const CLICK_PIXELS = 4;
let drag = null;

function pointOn(plot, { clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(plot.getScreenCTM().inverse());
  return [x, y];
}

function isInside(plot, [x, y]) {
  const [left, top, right, bottom] = plot.dataset.frame.split(" ").map(Number);
  return x >= left && x <= right && y >= top && y <= bottom;
}

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function lineUnder(target) {
  if (!target.matches(".grip")) return null;
  const [start, end] = [0, target.getTotalLength()].map((at) => target.getPointAtLength(at)).map(({ x, y }) => [x, y]);
  return { neuron: Number(target.parentElement.dataset.neuron), start, end };
}

function moved({ neuron, start, end }, from, to) {
  const along = distance(start, from) / distance(start, end);
  const slid = ([x, y]) => [x + to[0] - from[0], y + to[1] - from[1]];
  if (along < NEAR_END) return { neuron, start: to, end };
  if (along > 1 - NEAR_END) return { neuron, start, end: to };
  return { neuron, start: slid(start), end: slid(end) };
}

document.addEventListener("pointerdown", (event) => {
  const plot = event.target.closest("svg.plot.editable");
  if (!plot || event.button) return;
  drag = { plot, from: pointOn(plot, event), line: lineUnder(event.target), moving: false };
  if (drag.line) plot.setPointerCapture(event.pointerId);
});

// Touch would otherwise scroll the page instead of dragging.
document.addEventListener("touchstart", (event) => event.target.matches(".grip") && event.preventDefault(), { passive: false });

document.addEventListener("pointermove", (event) => {
  if (!drag) return;
  const to = pointOn(drag.plot, event);
  drag.moving ||= distance(drag.from, to) > CLICK_PIXELS;
  if (drag.moving && drag.line && isInside(drag.plot, to)) send({ do: "line", ...moved(drag.line, drag.from, to) });
});

document.addEventListener("pointerup", () => {
  if (drag && !drag.moving) send({ do: "probe", at: isInside(drag.plot, drag.from) ? drag.from : null });
  drag = null;
});

document.addEventListener("pointercancel", () => (drag = null));
