export function byId(id) {
  return document.getElementById(id);
}

/** Strings become text nodes, so no name is ever parsed as markup. Empty children are skipped. */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

export function aside(text) {
  return make("span", { className: "aside" }, text);
}

export function swatch(background) {
  const element = make("span", { className: "swatch" });
  element.style.background = background;
  return element;
}

/** Gives a canvas's context, cleared, with one unit to a CSS pixel and sharp on any screen. */
export function freshContext(canvas, width, height) {
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) {
    Object.assign(canvas, { width: across, height: down });
  }
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.textRendering = "optimizeSpeed"; // no ligatures, which would make an arrow of ->
  context.clearRect(0, 0, width, height);
  return context;
}

/** Such a key belongs to the browser. */
export function isModified(event) {
  return event.ctrlKey || event.metaKey || event.altKey;
}
