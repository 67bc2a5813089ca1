// The page's end of the live socket. htmx connects, reconnects and swaps; this sends commands and paces frames.

const page = document.getElementById("page");
const offline = document.getElementById("offline");
let view = JSON.parse(page.dataset.view);
let stored = page.firstElementChild ? Promise.resolve() : null;
let staying = false;
const echoes = [];

// A page that only shows a recipe has it stored by its first action.
async function store() {
  const values = { layout: page.dataset.layout, recipes: page.dataset.recipes };
  await htmx.ajax("POST", page.dataset.store, { target: page, swap: "innerHTML", values });
  if (!page.firstElementChild) stored = null;
}

export async function send(command) {
  await (stored ??= store());
  const sender = document.getElementById("sender");
  if (!sender) return;
  sender.setAttribute("hx-vals", JSON.stringify({ command }));
  htmx.trigger(sender, "command");
}

// Resolves once the server has carried out every command sent so far, or the connection is lost.
export async function settled() {
  if (!stored) return;
  await stored;
  if (!stored) return;
  await new Promise((resolve) => send({ do: "echo", number: echoes.push(resolve) - 1 }));
}

// For a page that deletes its own network, and knows where to go next.
export function stay() {
  staying = true;
}

document.addEventListener("htmx:ws:before:message:outgoing", ({ detail: { message } }) => {
  message.data = JSON.stringify(message.values.command);
});

// The server forgets a view with its socket, so each connection starts by saying it.
document.addEventListener("htmx:ws:after:connection", ({ detail: { connection } }) => {
  offline.hidden = true;
  connection.socket.send(JSON.stringify({ do: "view", ...view }));
});

document.addEventListener("htmx:ws:close", ({ detail: { code } }) => {
  offline.hidden = document.hidden || code === 1000 || staying;
  for (const resolve of echoes) resolve();
});

document.addEventListener("htmx:ws:after:message:incoming", async ({ detail: { connection, message } }) => {
  const { socket } = connection;
  const frame = await message.json();
  if ("echo" in frame) return echoes[frame.echo]();
  if (frame.go) return staying || location.assign(frame.go);
  view = frame.view;
  document.dispatchEvent(new CustomEvent("frame", { detail: view }));
  requestAnimationFrame(() => {
    if (socket.readyState === WebSocket.OPEN) socket.send('{"do": "shown"}');
  });
});

// A page that comes back from the browser's cache has lost its socket for good.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
