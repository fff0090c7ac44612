// Where the drawing is looked at from. With no choice made, it shows whole.

import { all } from "./dom.js";
/** @import { Dot, Drawing, Point } from "./marks.js" */
/** @import { State } from "./state.js" */

const ZOOM_RANGE = [0.5, 30];

export class Camera {
  x = 0;
  y = 0;
  scale = 1;

  /** @param {Drawing} drawing @param {State} state */
  constructor(drawing, state) {
    this.drawing = drawing;
    this.state = state;
    const [view] = all(drawing.canvas, ".view", SVGGElement);
    state.follow(["view"], (choices) => {
      const parts = choices.view.split("_");
      const [x, y, scale] = parts.map(Number);
      // A view of one layout shows nothing in particular of the other.
      const fits = Number.isFinite(x + y) && scale >= ZOOM_RANGE[0] && scale <= ZOOM_RANGE[1] && drawing.isUpright === (parts[3] === "upright");
      Object.assign(this, fits ? { x, y, scale } : { x: 0, y: 0, scale: 1 });
      view.setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
    });
  }

  /** @returns {Point} */
  get middle() {
    const { width, height } = this.drawing.canvas.viewBox.baseVal;
    return { x: width / 2, y: height / 2 };
  }

  /** In the canvas's units. @param {{clientX: number, clientY: number}} pointer */
  pointAt({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.drawing.canvas.getScreenCTM()?.inverse());
  }

  /** @param {number} x @param {number} y @param {number} scale */
  move(x, y, scale = this.scale) {
    const parts = [(this.x + x).toFixed(1), (this.y + y).toFixed(1), scale.toFixed(4)].map(Number);
    this.state.set({ view: parts.join("_") + (this.drawing.isUpright ? "_upright" : "") });
  }

  /** @param {number} factor @param {Point} still */
  zoom(factor, still = this.middle) {
    const scale = Math.min(Math.max(this.scale * factor, ZOOM_RANGE[0]), ZOOM_RANGE[1]);
    const growth = scale / this.scale - 1;
    this.move((this.x - still.x) * growth, (this.y - still.y) * growth, scale);
  }

  fit() {
    this.state.set({ view: "" });
  }

  /** Goes to a word that is out of sight. @param {Dot} dot */
  reveal({ element, x, y }) {
    const [own, frame] = [element, this.drawing.canvas].map((one) => one.getBoundingClientRect());
    if (own.left < frame.left || own.right > frame.right || own.top < frame.top || own.bottom > frame.bottom) {
      this.move(this.middle.x - x * this.scale - this.x, this.middle.y - y * this.scale - this.y);
    }
  }
}
