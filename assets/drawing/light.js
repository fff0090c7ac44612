// Dims all but a few marks. What is pointed at wins over what was chosen, while it lasts.

import { dotsLike, plain } from "./matching.js";
/** @import { Dot, Drawing, Line, Marks } from "./marks.js" */
/** @import { Choices, State } from "./state.js" */

/** @param {Drawing} drawing @param {Choices} choices @returns {Marks | null} */
function chosenMarks(drawing, { find, group, open }) {
  const [{ dot, line }, found] = [drawing.opened(open), dotsLike(drawing.dots, find)];
  if (line) return { dots: line.ends, lines: [line] };
  if (dot || found.length === 1) return drawing.around(dot ?? found[0]);
  if (plain(find)) return { dots: found, lines: [] };
  if (!drawing.figure.querySelector(".legend [aria-pressed=true]")) return null;
  /** @param {Dot | Line} mark */
  const isMember = (mark) => mark.element.dataset.group === group;
  const lines = drawing.shownLines().filter(isMember);
  return { dots: [...drawing.dots.filter(isMember), ...lines.flatMap((own) => own.ends)], lines };
}

/** @param {Drawing} drawing @param {State} state */
export function addLight(drawing, state) {
  /** @param {Marks | null} lit */
  const show = (lit = chosenMarks(drawing, state.choices)) => {
    const members = new Set(lit ? [...lit.dots, ...lit.lines] : []);
    drawing.canvas.classList.toggle("has-light", lit !== null);
    [...drawing.dots, ...drawing.lines].forEach((mark) => mark.element.classList.toggle("is-lit", members.has(mark)));
  };
  state.follow(["find", "group", "least", "open"], () => show());
  for (const dot of drawing.dots) {
    dot.element.addEventListener("pointerenter", (event) => event.pointerType === "touch" || show(drawing.around(dot)));
    dot.element.addEventListener("pointerleave", () => show());
  }
}
