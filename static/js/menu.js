// Menus close once an item is chosen, and arrow keys walk them.

const ITEM = "a[href], button, input";

document.addEventListener("click", ({ target }) => target.closest(".menu :is(a[href], button)")?.closest(".menu").hidePopover());

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu:popover-open");
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!menu || !move) return;
  event.preventDefault();
  const items = [...menu.querySelectorAll(ITEM)].filter((item) => item.checkVisibility());
  items.at(Math.max(items.indexOf(document.activeElement) + move, -1) % items.length).focus();
});

// A refused file can be mended and chosen again under the same name, which would otherwise be no change.
document.addEventListener("htmx:finally:request", ({ target }) => {
  if (target.id !== "import") return;
  target.reset();
  target.closest(".menu")?.hidePopover();
});
