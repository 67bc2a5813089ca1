// The API's reference.

const domNode = document.getElementById("swagger-ui");

// Swagger UI puts a link inside each operation's button, where a screen reader cannot reach it.
const plainTitles = ({ React }) => ({ components: { DeepLink: ({ text }) => React.createElement("span", null, text) } });

SwaggerUIBundle({
  domNode,
  url: domNode.dataset.url,
  plugins: [plainTitles],
  deepLinking: true,
  showCommonExtensions: true,
  tryItOutEnabled: true,
  validatorUrl: null,
  defaultModelsExpandDepth: 0,
  syntaxHighlight: false, // its colours are too faint, and it stalls on a large network's weights
});

// What it leaves without a name, or out of the keyboard's reach.
const MISSING = [
  [".copy-to-clipboard button", "aria-label", "Copy"],
  ["textarea", "aria-label", "Request body"],
  [".examples-select select", "aria-label", "Example"],
  [".parameters select", "aria-label", "Value"],
  ["pre.microlight", "tabindex", "0"],
];

new MutationObserver(() => {
  for (const [selector, name, value] of MISSING) {
    for (const element of domNode.querySelectorAll(`${selector}:not([${name}])`)) element.setAttribute(name, value);
  }
}).observe(domNode, { childList: true, subtree: true });
