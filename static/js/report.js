// A report's page: printing, and notes that are stored as they are typed.

const form = document.getElementById("words");
const state = document.getElementById("note-state");
const PAUSE_MS = 600;
const RETRY_MS = 3000;
const typed = () => JSON.stringify(Object.fromEntries(new FormData(form)));
let [stored, version] = [typed(), Number(form.dataset.version)];
let storing = Promise.resolve();
let waiting;

function tell(text, wrong = false) {
  Object.assign(state, { textContent: text, className: wrong ? "complaint" : "note" });
}

async function store() {
  const words = typed();
  if (words === stored) return tell(form.dataset.saved);
  try {
    const body = JSON.stringify({ ...JSON.parse(words), version });
    const answer = await fetch(form.dataset.store, { method: "PUT", headers: { "Content-Type": "application/json" }, body });
    const said = await answer.json();
    if (answer.status >= 500) storeIn(RETRY_MS);
    if (!answer.ok) return tell(said.detail, true);
    [stored, version] = [words, said.version];
    if (typed() === stored) tell(form.dataset.saved);
  } catch {
    tell(form.dataset.failed, true);
    storeIn(RETRY_MS);
  }
}

// One at a time, since each builds on the version that the last was given.
function storeIn(milliseconds) {
  clearTimeout(waiting);
  waiting = setTimeout(() => (storing = storing.then(store)), milliseconds);
}

for (const field of document.querySelectorAll("[form=words]")) {
  field.addEventListener("input", () => {
    document.getElementById(`${field.id}-shown`).textContent = field.value; // a field would print clipped
    tell(form.dataset.saving);
    storeIn(PAUSE_MS);
  });
  field.addEventListener("change", () => storeIn(0));
}

// The file is a download, so the page stays, and nothing typed is at risk.
let saving = false;
form.addEventListener("submit", () => (saving = true));
addEventListener("beforeunload", (event) => {
  if (!saving && typed() !== stored) event.preventDefault();
  saving = false;
});

document.getElementById("author")?.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
document.getElementById("print").addEventListener("click", () => print());
