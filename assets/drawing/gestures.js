// Dragging, pinching, the wheel, the keys and the buttons that move the camera.

import { all } from "./dom.js";
/** @import { Camera } from "./camera.js" */
/** @import { Dot, Drawing } from "./marks.js" */

const ZOOM_STEP = 1.4;
/** A mouse that moves less than this many pixels has clicked. A finger is less steady. */
const CLICK_SLACK = { mouse: 4, touch: 10 };

/** One pointer drags the whole, or a word if it is a mouse; two pinch. @param {Drawing} drawing @param {Camera} camera */
export function addDragging(drawing, camera) {
  const { canvas } = drawing;
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  /** @type {Dot | undefined} */
  let held;
  let hasDragged = false;
  /** @param {PointerEvent} a @param {PointerEvent} b */
  const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    // A pointer that a link took to another page was never lifted on this one.
    if (event.isPrimary) pointers.clear();
    pointers.set(event.pointerId, event);
    // On a phone, there is hardly a place between the words to put a finger.
    held = event.pointerType === "touch" ? undefined : drawing.dotAt(event);
    hasDragged = pointers.size > 1;
  });
  canvas.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last || (!hasDragged && distance(last, event) < CLICK_SLACK[event.pointerType === "touch" ? "touch" : "mouse"])) return;
    hasDragged = true;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    const [from, to] = [camera.pointAt(last), camera.pointAt(event)];
    const [other, dot] = [[...pointers.values()].find((pointer) => pointer !== event), held];
    if (other) {
      camera.zoom(distance(event, other) / Math.max(distance(last, other), 1), camera.pointAt(other));
    } else if (dot) {
      dot.x += (to.x - from.x) / camera.scale;
      dot.y += (to.y - from.y) / camera.scale;
      drawing.redraw([dot], drawing.lines.filter((line) => line.ends.includes(dot)));
    } else {
      camera.move(to.x - from.x, to.y - from.y);
    }
  });
  for (const name of /** @type {const} */ (["pointerup", "pointercancel"])) {
    window.addEventListener(name, (event) => pointers.delete(event.pointerId));
  }
  canvas.addEventListener("dragstart", (event) => event.preventDefault());
  /** @param {MouseEvent} event */
  const ignoreEndOfDrag = (event) => {
    if (hasDragged && event.detail > 0) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  canvas.addEventListener("click", ignoreEndOfDrag, { capture: true });
}

/** @param {Drawing} drawing @param {Camera} camera */
export function addZoom({ figure, canvas, dots }, camera) {
  /** @param {number} x @param {number} y */
  const step = (x, y) => () => camera.move((x * camera.middle.x) / 8, (y * camera.middle.x) / 8);
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    in: () => camera.zoom(ZOOM_STEP),
    out: () => camera.zoom(1 / ZOOM_STEP),
    fit: () => camera.fit(),
    ArrowLeft: step(1, 0),
    ArrowRight: step(-1, 0),
    ArrowUp: step(0, 1),
    ArrowDown: step(0, -1),
  };
  Object.assign(actions, { "+": actions.in, "=": actions.in, "-": actions.out, 0: actions.fit });
  for (const button of all(figure, "[data-zoom]", HTMLButtonElement)) {
    button.addEventListener("click", () => actions[button.dataset.zoom ?? ""]?.());
  }
  canvas.addEventListener("keydown", (event) => {
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actions[event.key];
    if (action) event.preventDefault();
    action?.();
  });
  dots.forEach((dot) => dot.element.addEventListener("keyup", (event) => event.key === "Tab" && camera.reveal(dot)));
  /** In a page that scrolls, the wheel zooms only with Ctrl, as a pinch on a touchpad does. @param {WheelEvent} event */
  const zoomByWheel = (event) => {
    if (event.ctrlKey || event.metaKey || figure.closest(".alone")) {
      event.preventDefault();
      camera.zoom(ZOOM_STEP ** Math.max(-1, Math.min(1, -event.deltaY / (event.deltaMode ? 3 : 100))), camera.pointAt(event));
    }
  };
  canvas.addEventListener("wheel", zoomByWheel, { passive: false });
}
