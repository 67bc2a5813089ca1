// A figure as a file that stands alone: what the page shows, with its title and legend, in the light colours.

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 10;
const PNG_WIDTH = 1800;
const CONTROLS = ".saver, .stepper, .grips, .grip, .round, .pager, .chips, .toolbar, .player, .inline, .invites, .keys, .unseen, details, button:not(.pictures), input, select";
// Written as attributes, which every drawing program reads.
const INHERITED = [
  ...["fill", "fill-opacity", "font-size", "font-weight", "font-style", "text-anchor", "paint-order", "image-rendering"],
  ...["stroke", "stroke-opacity", "stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin"],
];
const UNLESS = { opacity: "1", "vector-effect": "none" };
const OF_THE_PAGE = /^(class|id|role|tabindex|style|href|data-.*|aria-.*)$/;

function element(name, attributes, ...children) {
  const made = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, typeof value === "number" ? +value.toFixed(2) : value);
  made.append(...children);
  return made;
}

const isShown = (node, style) => !node.matches(CONTROLS) && style.display !== "none" && style.visibility !== "hidden";
const boxOf = ({ x, y, width, height }) => ({ x, y, width, height });

function linked(made, address) {
  if (address) made.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", address);
  return made;
}

function styled(node, around) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeType === Node.TEXT_NODE ? node.data : "";
  const style = getComputedStyle(node);
  if (!isShown(node, style)) return "";
  const attributes = Object.fromEntries([...node.attributes].filter(({ name }) => !OF_THE_PAGE.test(name)).map(({ name, value }) => [name, value]));
  for (const name of [...INHERITED, ...Object.keys(UNLESS)]) {
    const value = style.getPropertyValue(name);
    if (name in attributes || value !== (UNLESS[name] ?? around?.getPropertyValue(name))) attributes[name] = value;
  }
  if (attributes.fill === "rgba(0, 0, 0, 0)") attributes.fill = "none";
  return linked(element(node.localName, attributes, ...[...node.childNodes].map((child) => styled(child, style))), node.getAttribute("href"));
}

// HTML text as the browser has broken it into lines.
function* lines(text) {
  const [style, range, found] = [getComputedStyle(text.parentElement), new Range(), new Map()];
  for (const { 0: word, index } of text.data.matchAll(/\S+/g)) {
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    const box = range.getBoundingClientRect();
    const line = found.get(box.y) ?? { box, words: [] };
    line.box.width = box.right - line.box.x;
    line.words.push(word);
    if (box.height) found.set(box.y, line);
  }
  for (const { box, words } of found.values()) {
    const look = { fill: style.color, "font-size": style.fontSize, "font-weight": style.fontWeight };
    yield [box, element("text", { x: box.x, y: box.y + 0.8 * box.height, ...look }, words.join(" "))];
  }
}

// Each drawing, picture and line of text, with its place.
function* pieces(node) {
  if (node.nodeType === Node.TEXT_NODE) yield* lines(node);
  if (node.nodeType !== Node.ELEMENT_NODE) return;
  const [style, box] = [getComputedStyle(node), node.getBoundingClientRect()];
  if (!isShown(node, style)) return;
  if (node.matches("svg")) {
    const drawing = styled(node);
    for (const [name, value] of Object.entries({ ...boxOf(box), overflow: style.overflowX })) drawing.setAttribute(name, value);
    return yield [box, drawing];
  }
  if (node.matches("img")) {
    return yield [box, linked(element("image", { ...boxOf(box), preserveAspectRatio: "none", "image-rendering": style.imageRendering }), node.src)];
  }
  if (node.matches(".keyed")) {
    const key = getComputedStyle(node, "::before");
    const side = parseFloat(key.width);
    yield [box, element("rect", { x: box.x, y: box.y + (box.height - side) / 2, width: side, height: side, rx: 2, fill: key.backgroundColor })];
  }
  for (const child of node.childNodes) yield* pieces(child);
}

function dataUrl(blob) {
  return new Promise((resolve) => Object.assign(new FileReader(), { onload: ({ target }) => resolve(target.result) }).readAsDataURL(blob));
}

export async function asSvg(figure, title, fontAddress) {
  const font = await dataUrl(await (await fetch(fontAddress)).blob());
  Object.assign(figure.style, { colorScheme: "light", color: "var(--ink)" });
  const found = [...pieces(figure)];
  figure.removeAttribute("style");
  const edge = (side, outermost) => outermost(...found.map(([box]) => box[side]));
  const [x, y] = [Math.floor(edge("left", Math.min)) - MARGIN, Math.floor(edge("top", Math.min)) - MARGIN];
  const [width, height] = [Math.ceil(edge("right", Math.max)) + MARGIN - x, Math.ceil(edge("bottom", Math.max)) + MARGIN - y];
  const whole = element(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": "Inter, Helvetica, Arial, sans-serif" },
    element("title", {}, title),
    element("rect", { width, height, fill: "#fff" }),
    element("g", { transform: `translate(${-x} ${-y})` }, ...found.map(([, piece]) => piece)),
  );
  // Added as text, since the page's security policy allows no style element.
  const face = `<style>@font-face{font-family:Inter;font-weight:100 900;src:url(${font})}text{font-feature-settings:"calt" 0}</style>`;
  return new XMLSerializer().serializeToString(whole).replace(/<\/svg>$/, `${face}</svg>`);
}

export async function asPng(drawing) {
  const image = Object.assign(new Image(), { src: await dataUrl(new Blob([drawing], { type: "image/svg+xml" })) });
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_WIDTH, Math.round((PNG_WIDTH * image.height) / image.width));
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
