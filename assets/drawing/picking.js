// Gives a click to the nearest line. A line is too thin to hit, and of wider targets the topmost would win.

import { all } from "./dom.js";
/** @import { Camera } from "./camera.js" */
/** @import { Drawing, Line, Point } from "./marks.js" */

/** In pixels. The style sheet makes a line's target as wide as a mouse reaches. */
const REACH = { mouse: 6, touch: 14 };
const SEGMENTS_PER_CURVE = 24;

/** @param {Point} point @param {Point} a @param {Point} b */
function distanceToSegment(point, a, b) {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const along = Math.max(0, Math.min(1, ((point.x - a.x) * dx + (point.y - a.y) * dy) / (dx * dx + dy * dy || 1)));
  return Math.hypot(a.x + along * dx - point.x, a.y + along * dy - point.y);
}

/** @param {Point} point @param {Point[]} curve */
function distanceToCurve(point, [start, control, end]) {
  let [least, last] = [Infinity, start];
  for (let step = 1; step <= SEGMENTS_PER_CURVE; step++) {
    const t = step / SEGMENTS_PER_CURVE;
    const [a, b, c] = [(1 - t) ** 2, 2 * t * (1 - t), t ** 2];
    const next = { x: a * start.x + b * control.x + c * end.x, y: a * start.y + b * control.y + c * end.y };
    [least, last] = [Math.min(least, distanceToSegment(point, last, next)), next];
  }
  return least;
}

/** @param {Drawing} drawing @param {Camera} camera @param {MouseEvent} event @param {number} reach */
function nearestLine(drawing, camera, event, reach) {
  if (drawing.dotAt(event)) return undefined;
  const { x, y } = camera.pointAt(event);
  const point = { x: (x - camera.x) / camera.scale, y: (y - camera.y) / camera.scale };
  /** @type {Line | undefined} */
  let nearest;
  let least = reach / camera.scale / (drawing.canvas.getScreenCTM()?.a || 1);
  for (const line of drawing.shownLines()) {
    const distance = distanceToCurve(point, drawing.curve(line));
    if (distance <= least) [nearest, least] = [line, distance];
  }
  return nearest;
}

/** Only the nearest line can be hit, so its tooltip, its link and its menu are the browser's own. @param {Drawing} drawing @param {Camera} camera */
export function addPicking(drawing, camera) {
  const { canvas } = drawing;
  /** @type {Line | undefined} */
  let marked;
  let reach = REACH.mouse;
  /** @param {Line | undefined} line */
  const mark = (line) => {
    if (line === marked) return;
    marked?.element.classList.remove("is-nearest");
    line?.element.classList.add("is-nearest");
    marked = line;
  };
  for (const { element } of drawing.lines) {
    const [path] = all(element, "path", SVGPathElement);
    const target = /** @type {SVGPathElement} */ (path.cloneNode());
    target.classList.add("target");
    path.after(target);
  }
  canvas.classList.add("picks");
  canvas.addEventListener("pointerdown", (event) => (reach = REACH[event.pointerType === "touch" ? "touch" : "mouse"]));
  canvas.addEventListener("pointermove", (event) => event.buttons || mark(nearestLine(drawing, camera, event, REACH.mouse)));
  canvas.addEventListener("pointerleave", () => mark(undefined));
  /** A finger hovers over nothing before it taps. @param {MouseEvent} event */
  const passOn = (event) => {
    const line = event.isTrusted && event.detail > 0 ? nearestLine(drawing, camera, event, reach) : undefined;
    if (line && !event.composedPath().includes(line.element)) {
      event.preventDefault();
      event.stopPropagation();
      line.element.querySelector("path")?.dispatchEvent(new MouseEvent("click", event));
    }
  };
  canvas.addEventListener("click", passOn, { capture: true });
}
