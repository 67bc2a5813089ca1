// A test file goes to the server over HTTP; the live page is then told to open it.
import { send } from "./live.js";

document.addEventListener("test-stored", ({ detail, target }) => {
  target.closest?.("details")?.removeAttribute("open");
  document.getElementById("notice").replaceChildren();
  send({ do: "view", test: detail.id, first_test_row: 0 });
});

// So that the same file, once mended, can be chosen again.
document.addEventListener("htmx:after:request", () => document.getElementById("test-upload")?.reset());

// A network's address names its test set, so that a reload or a bookmark opens it again.
document.addEventListener("frame", ({ detail: { tab, test } }) => {
  const address = new URL(location);
  if (!/\/networks\/\w+$/.test(address.pathname) || !(test || address.searchParams.has("test"))) return;
  for (const [name, value] of Object.entries({ tab, test })) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  if (address.href !== location.href) history.replaceState(history.state, "", address);
});
