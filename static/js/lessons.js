// A task is judged only once the lab has what was just typed into it.

const reading = document.getElementById("reading");
const live = document.getElementById("page") && import("./live.js");

// A lesson's own address opens its first unfinished part, which is another one after a while.
history.replaceState(history.state, "", reading.dataset.address + location.search);

reading.addEventListener("submit", async (event) => {
  event.preventDefault();
  await (await live)?.settled();
  htmx.trigger(event.target, "judge");
});

reading.addEventListener("htmx:after:swap", ({ target }) => {
  target.closest("form")?.querySelector(".outcome")?.scrollIntoView({ block: "nearest" });
});

// Resetting deletes the network, at which its socket would send the page elsewhere.
document.getElementById("reset")?.addEventListener("htmx:before:request", async () => (await live).stay());
