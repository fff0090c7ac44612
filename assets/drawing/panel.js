// With no server to link to, a panel lists a word's lines, and a line's passages.

import { all, make } from "./dom.js";
/** @import { Dot, Drawing, Line } from "./marks.js" */
/** @import { State } from "./state.js" */

/** It lies over the drawing, which so stays where it is, and on the side away from its subject. @param {HTMLElement} panel @param {Element} subject */
function keepClear(panel, subject) {
  const { left, right, top, bottom } = subject.getBoundingClientRect();
  panel.classList.toggle("is-left", left + right > innerWidth);
  panel.classList.toggle("is-high", top + bottom > 1.1 * innerHeight);
}

/** @param {HTMLElement} panel @param {Drawing} drawing @param {State} state */
export function addPanel(panel, drawing, state) {
  const [body] = all(panel, "div", HTMLDivElement);
  const quotes = all(document, "template.quotes", HTMLTemplateElement);
  const { canvas, dots, lines } = drawing;
  /** @type {Element | null} */
  let opener = null;
  let isOpeningFromWithin = false;
  /** @param {string} name */
  const open = (name, isFromWithin = false) => {
    if (!panel.contains(document.activeElement)) opener = document.activeElement;
    isOpeningFromWithin = isFromWithin;
    state.set({ open: name });
    Object.assign(panel, { tabIndex: -1, scrollTop: 0 }).focus({ preventScroll: true });
  };
  const close = () => {
    if (panel.contains(document.activeElement)) /** @type {HTMLElement | null} */ (opener)?.focus({ preventScroll: true });
    state.set({ open: "" });
  };
  /** @param {Line} line */
  const aboutLine = (line) => {
    const [a, b] = line.ends.map((dot) => make("bdi", [dot.label]));
    return [make("h2", [a, " and ", b]), make("p", [line.note], "note"), quotes[lines.indexOf(line)].content.cloneNode(true)];
  };
  /** @param {Dot} dot */
  const aboutDot = (dot) => {
    const items = drawing.around(dot).lines.reverse().map((line) => {
      const other = line.ends[line.ends[0] === dot ? 1 : 0];
      const button = make("button", [make("bdi", [other.label]), " ", make("bdi", [line.note], "note")]);
      button.addEventListener("click", () => open(`line-${lines.indexOf(line)}`, true));
      return make("li", [button]);
    });
    return [make("h2", [make("bdi", [dot.label])]), items.length > 0 ? make("ul", items) : make("p", ["No line of it is shown."], "note")];
  };
  state.follow(["open", "least"], (choices) => {
    const { dot, line } = drawing.opened(choices.open);
    body.replaceChildren(...(dot ? aboutDot(dot) : line ? aboutLine(line) : []));
    const subject = dot ?? line;
    if (subject && !isOpeningFromWithin) keepClear(panel, subject.element);
    panel.hidden = !subject;
  });

  lines.forEach((line, place) => line.element.addEventListener("click", () => open(`line-${place}`)));
  for (const [place, { element }] of dots.entries()) {
    Object.assign(element, { tabIndex: 0, role: "button" });
    element.addEventListener("click", () => open(`word-${place}`));
    element.addEventListener("keydown", (event) => {
      if (!["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      open(`word-${place}`);
    });
  }
  panel.querySelector(".close")?.addEventListener("click", close);
  canvas.addEventListener("click", (event) => event.target === canvas && close());
  document.addEventListener("keydown", (event) => event.key === "Escape" && close());
}
