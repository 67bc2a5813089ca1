// Painting on the grids of templates/pixel_grid.html. A stroke gives every pixel that it crosses the same value.

const GRID = ".pixel-grid > svg";
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const cursors = new WeakMap(); // kept here, since a live frame resets attributes
let stroke = null;

class Grid {
  constructor(svg) {
    const { columns, low, high } = svg.parentElement.dataset;
    Object.assign(this, { svg, columns: Number(columns), low: Number(low), high: Number(high) });
    this.field = svg.parentElement.querySelector("input[type=hidden]");
    this.hides = svg.parentElement.querySelector("[data-hides]")?.checked;
    this.cells = svg.querySelectorAll("rect");
    this.rows = this.cells.length / this.columns;
    this.values = this.field.value.split(" ").map(Number);
  }

  index([x, y]) {
    return x >= 0 && x < this.columns && y >= 0 && y < this.rows ? y * this.columns + x : null;
  }

  placeOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [Math.floor(x), Math.floor(y)];
  }

  flipped(place) {
    const value = this.values[this.index(place)];
    if (this.hides) return value === 0 ? this.low : 0;
    return value > (this.low + this.high) / 2 ? this.low : this.high;
  }

  paint(place, value) {
    const index = this.index(place);
    if (index === null) return;
    const share = (value - this.low) / (this.high - this.low);
    this.values[index] = value;
    this.cells[index].setAttribute("fill-opacity", share);
    this.cells[index].setAttribute("aria-selected", share > 0.5);
    this.cells[index].classList.toggle("missing", this.low < 0 && value === 0);
  }

  get cursor() {
    const place = cursors.get(this.svg);
    return place && this.index(place) !== null ? place : [0, 0];
  }

  set cursor(place) {
    cursors.set(this.svg, place);
    this.svg.querySelector(".cursor")?.classList.remove("cursor");
    const cell = this.cells[this.index(place)];
    cell.classList.add("cursor");
    this.svg.setAttribute("aria-activedescendant", cell.id);
  }

  commit() {
    this.field.value = this.values.join(" ");
    this.field.dispatchEvent(new Event("change", { bubbles: true }));
  }
}

document.addEventListener("pointerdown", (event) => {
  const svg = event.target.closest(GRID);
  if (!svg || event.button) return;
  const grid = new Grid(svg);
  const last = grid.placeOf(event);
  if (grid.index(last) === null) return;
  stroke = { grid, last, value: grid.flipped(last) };
  grid.paint(last, stroke.value);
  grid.cursor = last;
});

// A quick hand skips pixels between two events.
document.addEventListener("pointermove", (event) => {
  if (!stroke) return;
  const { grid, last, value } = stroke;
  const place = (stroke.last = grid.placeOf(event));
  const steps = Math.max(...place.map((to, axis) => Math.abs(to - last[axis])));
  for (let step = 1; step <= steps; step++) {
    grid.paint(last.map((from, axis) => Math.round(from + ((place[axis] - from) * step) / steps)), value);
  }
});

for (const type of ["pointerup", "pointercancel"]) {
  document.addEventListener(type, () => {
    stroke?.grid.commit();
    stroke = null;
  });
}

document.addEventListener("keydown", (event) => {
  const move = MOVES[event.key];
  if (!event.target.matches(GRID) || !(move || event.key === " " || event.key === "Enter")) return;
  event.preventDefault();
  const grid = new Grid(event.target);
  const from = grid.cursor;
  const to = move ? from.map((at, axis) => at + move[axis]) : from;
  if (grid.index(to) === null) return;
  grid.cursor = to;
  if (move && !event.shiftKey) return;
  grid.paint(to, move ? grid.values[grid.index(from)] : grid.flipped(from));
  grid.commit();
});

for (const type of ["focusin", "frame", "htmx:after:swap"]) {
  document.addEventListener(type, () => {
    if (!document.activeElement?.matches(GRID)) return;
    const grid = new Grid(document.activeElement);
    grid.cursor = grid.cursor;
  });
}
