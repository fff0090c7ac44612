// Finding and making elements. Text only ever moves as text.

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} kind
 */
export function all(parent, selector, kind) {
  return /** @type {T[]} */ ([...parent.querySelectorAll(selector)].filter((element) => element instanceof kind));
}

/** @param {string} tag @param {(Node | string)[]} children @param {string} className */
export function make(tag, children, className = "") {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}
