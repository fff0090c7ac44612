// The words and lines of a drawing, and where they are. Both layouts come with the page.

import { all } from "./dom.js";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{element: SVGGElement, label: string, forms: string[], x: number, y: number}} Dot
 * @typedef {{element: SVGGElement, ends: Dot[], strength: number, note: string}} Line
 * @typedef {{dots: Dot[], lines: Line[]}} Marks
 * @typedef {{size: number[], centres: number[][]}} Layout
 */

export class Drawing {
  isUpright = false;

  /** @param {HTMLElement} figure */
  constructor(figure) {
    /** @type {{bend: number, upright: Layout, forms: string[][]}} */
    const { bend, upright, forms } = JSON.parse(figure.dataset.script ?? "");
    this.figure = figure;
    this.canvas = all(figure, ".canvas", SVGSVGElement)[0];
    this.bend = bend;
    /** @type {Dot[]} */
    this.dots = all(figure, ".dot", SVGGElement).map((element, place) => {
      const { e: x, f: y } = element.transform.baseVal[0].matrix;
      return { element, label: element.querySelector("text")?.textContent ?? "", forms: forms[place], x, y };
    });
    /** @type {Line[]} */
    this.lines = all(figure, ".line", SVGGElement).map((element) => {
      const { ends = "", strength, note = "" } = element.dataset;
      return { element, ends: ends.split(" ").map((end) => this.dots[Number(end)]), strength: Number(strength), note };
    });
    const { width, height } = this.canvas.viewBox.baseVal;
    this.layouts = { upright, wide: { size: [width, height], centres: this.dots.map(({ x, y }) => [x, y]) } };
  }

  /** @param {boolean} isUpright */
  arrange(isUpright) {
    if (isUpright === this.isUpright) return;
    this.isUpright = isUpright;
    const { size, centres } = isUpright ? this.layouts.upright : this.layouts.wide;
    this.canvas.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    this.dots.forEach((dot, place) => ([dot.x, dot.y] = centres[place]));
    this.redraw(this.dots, this.lines);
  }

  /** @param {Dot[]} dots @param {Line[]} lines */
  redraw(dots, lines) {
    dots.forEach(({ element, x, y }) => element.setAttribute("transform", `translate(${x} ${y})`));
    for (const line of lines) {
      const [start, control, end] = this.curve(line).map(({ x, y }) => `${x} ${y}`);
      line.element.querySelectorAll("path").forEach((path) => path.setAttribute("d", `M${start}Q${control} ${end}`));
    }
  }

  /** The three points of a quadratic Bézier curve. @param {Line} line @returns {Point[]} */
  curve({ ends: [a, b] }) {
    return [a, { x: (a.x + b.x) / 2 - this.bend * (b.y - a.y), y: (a.y + b.y) / 2 + this.bend * (b.x - a.x) }, b];
  }

  /** Those that the slider leaves. */
  shownLines() {
    return this.lines.filter((line) => !line.element.classList.contains("is-weak"));
  }

  /** @param {Dot} dot @returns {Marks} */
  around(dot) {
    const lines = this.shownLines().filter((line) => line.ends.includes(dot));
    return { dots: [dot, ...lines.flatMap((line) => line.ends)], lines };
  }

  /** The word or the line that the choice `open` names, unless the slider has taken it away. @param {string} open */
  opened(open) {
    const [kind, place] = open.split("-");
    const line = kind === "line" ? this.shownLines().find((own) => own === this.lines[Number(place)]) : undefined;
    return { dot: kind === "word" ? this.dots.find((own) => own === this.dots[Number(place)]) : undefined, line };
  }

  /** @param {Event} event */
  dotAt(event) {
    const element = event.target instanceof Element ? event.target.closest(".dot") : null;
    return this.dots.find((dot) => dot.element === element);
  }
}
