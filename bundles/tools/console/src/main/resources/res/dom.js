// Builds elements. Strings become text nodes and attribute values, never markup.

const SVG = 'http://www.w3.org/2000/svg';

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(child => child !== undefined && child !== false));
  return element;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(SVG, tag), attributes, children);

export const byId = id => document.getElementById(id);

/** Replaces only the children that differ, so that a redraw keeps focus, selected text and a click in progress. */
export function show(parent, ...content) {
  patch(parent, [...html('div', {}, content).childNodes]);
}

function patch(parent, children) {
  children.forEach((child, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(child);
    else if (!old.cloneNode().isEqualNode(child.cloneNode())) old.replaceWith(child);
    else if (old instanceof Element) patch(old, [...child.childNodes]);
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

/** Sets the [value, label] pairs of a select, and keeps the choice if it is still among them. */
export function offer(select, choices) {
  const chosen = select.value;
  show(select, choices.map(([value, label]) => html('option', {value}, label)));
  if (choices.some(([value]) => String(value) === chosen)) select.value = chosen;
}
