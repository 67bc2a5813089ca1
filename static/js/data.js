// The Data pages: a change in a form sends it, and a file can be dropped anywhere.

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-name], #model, [data-waits] *, textarea, [type=file]")) target.form?.requestSubmit();
});

// Only the cells that were retyped are sent.
document.addEventListener("input", ({ target }) => {
  if (target.dataset.name) target.name = target.dataset.name;
});

// Saving gives a set a new address, which Back from the lab must find.
document.addEventListener("htmx:before:response", ({ detail }) => {
  const address = detail.ctx.response.headers.get("X-Set-Page");
  if (address) history.replaceState(history.state, "", address);
});

const intake = document.getElementById("intake");
if (intake) {
  const { file, pasted } = intake.elements;
  const drop = file.closest("label");
  let typing;

  const readAnew = (other) => {
    other.value = "";
    document.getElementById("file-name").textContent = file.files[0]?.name ?? "";
    document.getElementById("preview").replaceChildren();
    if (file.files.length || pasted.value.trim()) intake.requestSubmit();
  };

  file.addEventListener("change", () => readAnew(pasted));
  pasted.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => readAnew(file), 300);
  });

  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      drop.classList.toggle("over", name === "dragover");
      if (name === "drop") {
        file.files = event.dataTransfer.files;
        readAnew(pasted);
      }
    });
  }
}
