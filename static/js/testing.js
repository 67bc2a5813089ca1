// A test file goes to the server over HTTP; the live page is then told to open it.
import { send } from "./live.js";

document.addEventListener("test-stored", ({ detail, target }) => {
  target.closest?.("details")?.removeAttribute("open");
  document.getElementById("notice").replaceChildren();
  send({ do: "view", test: detail.id, first_test_row: 0 });
});

// So that the same file, once mended, can be chosen again.
document.addEventListener("htmx:after:request", () => document.getElementById("test-upload")?.reset());
