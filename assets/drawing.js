// Makes a drawing zoom, drag, search and filter. The layout is in its SVG already, and text only moves as text.

/**
 * @typedef {{element: SVGGElement, label: string, x: number, y: number}} Dot
 * @typedef {{element: SVGGElement, ends: Dot[], strength: number, note: string}} Line
 * @typedef {{dots: Dot[], lines: Line[]}} Marks
 */

const ZOOM_STEP = 1.4;
const ZOOM_RANGE = [0.5, 30];
/** A pointer that moves less than this many pixels has clicked. */
const CLICK_SLACK = 4;
/** On a narrow screen the drawing starts at this scale, at which its words can be read. */
const READABLE_SCALE = 0.7;

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} kind
 */
function all(parent, selector, kind) {
  return /** @type {T[]} */ ([...parent.querySelectorAll(selector)].filter((element) => element instanceof kind));
}

/** @param {Element} figure @returns {Marks} */
function readMarks(figure) {
  const dots = all(figure, ".dot", SVGGElement).map((element) => {
    const { e: x, f: y } = element.transform.baseVal[0].matrix;
    return { element, label: element.querySelector("text")?.textContent ?? "", x, y };
  });
  const lines = all(figure, ".line", SVGGElement).map((element) => {
    const { ends = "", strength, note = "" } = element.dataset;
    // A line is too thin to hit.
    const [path] = all(element, "path", SVGPathElement);
    const target = /** @type {SVGPathElement} */ (path.cloneNode());
    target.classList.add("target");
    path.after(target);
    return { element, ends: ends.split(" ").map((end) => dots[Number(end)]), strength: Number(strength), note };
  });
  return { dots, lines };
}

/** Where the drawing is looked at from. */
class Camera {
  scale = 1;
  x = 0;
  y = 0;

  /** @param {SVGSVGElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.view = all(canvas, ".view", SVGGElement)[0];
    const { width, height } = canvas.viewBox.baseVal;
    this.middle = new DOMPoint(width / 2, height / 2);
  }

  /** @param {{clientX: number, clientY: number}} pointer */
  pointAt({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.canvas.getScreenCTM()?.inverse());
  }

  /** @param {number} x @param {number} y */
  move(x, y) {
    this.x += x;
    this.y += y;
    this.view.setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
  }

  /** @param {number} factor @param {DOMPoint} still */
  zoom(factor, still = this.middle) {
    const scale = Math.min(Math.max(this.scale * factor, ZOOM_RANGE[0]), ZOOM_RANGE[1]);
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.move((this.x - still.x) * growth, (this.y - still.y) * growth);
  }

  fit() {
    this.scale = 1;
    this.move(-this.x, -this.y);
  }

  /** @param {Dot} dot */
  centreOn({ x, y }) {
    this.move(this.middle.x - x * this.scale - this.x, this.middle.y - y * this.scale - this.y);
  }

  /** @param {Dot} dot */
  reveal(dot) {
    const [own, frame] = [dot.element, this.canvas].map((element) => element.getBoundingClientRect());
    if (own.left < frame.left || own.right > frame.right || own.top < frame.top || own.bottom > frame.bottom) {
      this.centreOn(dot);
    }
  }
}

/** Dims all but a few marks. What is pointed at wins over what was chosen, while it lasts. */
class Light {
  /** @type {Marks | null} */
  chosen = null;

  /** @param {SVGSVGElement} canvas @param {Marks} marks */
  constructor(canvas, marks) {
    this.canvas = canvas;
    this.marks = marks;
  }

  /** @param {Marks | null} passing */
  show(passing = null) {
    const lit = passing ?? this.chosen;
    const members = new Set(lit ? [...lit.dots, ...lit.lines] : []);
    this.canvas.classList.toggle("has-light", lit !== null);
    for (const mark of [...this.marks.dots, ...this.marks.lines]) {
      mark.element.classList.toggle("is-lit", members.has(mark));
    }
  }

  /** @param {Marks | null} marks */
  choose(marks) {
    this.chosen = marks;
    this.show();
  }

  /** @param {Dot} dot @returns {Marks} */
  around(dot) {
    const lines = this.marks.lines.filter((line) => line.ends.includes(dot) && !line.element.matches(".is-weak"));
    return { dots: [dot, ...lines.flatMap((line) => line.ends)], lines };
  }
}

/** @param {Dot} dot @param {Line[]} lines @param {number} bend */
function redraw(dot, lines, bend) {
  dot.element.setAttribute("transform", `translate(${dot.x} ${dot.y})`);
  for (const { element, ends } of lines.filter((line) => line.ends.includes(dot))) {
    const [a, b] = ends;
    const control = `${(a.x + b.x) / 2 - bend * (b.y - a.y)} ${(a.y + b.y) / 2 + bend * (b.x - a.x)}`;
    element.querySelectorAll("path").forEach((path) => path.setAttribute("d", `M${a.x} ${a.y}Q${control} ${b.x} ${b.y}`));
  }
}

/** One pointer drags a word or the whole; two pinch. @param {Camera} camera @param {Marks} marks @param {number} bend */
function followPointers(camera, { dots, lines }, bend) {
  const { canvas } = camera;
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  /** @type {Dot | undefined} */
  let held;
  let hasDragged = false;
  /** @param {PointerEvent} a @param {PointerEvent} b */
  const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button === 0) {
      pointers.set(event.pointerId, event);
      held = dots.find((dot) => event.composedPath().includes(dot.element));
      hasDragged = false;
    }
  });
  canvas.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last || (!hasDragged && distance(last, event) < CLICK_SLACK)) return;
    hasDragged = true;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    const [from, to] = [camera.pointAt(last), camera.pointAt(event)];
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      camera.zoom(distance(event, other) / Math.max(distance(last, other), 1), camera.pointAt(other));
    } else if (held) {
      held.x += (to.x - from.x) / camera.scale;
      held.y += (to.y - from.y) / camera.scale;
      redraw(held, lines, bend);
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
      event.stopPropagation();
    }
  };
  canvas.addEventListener("click", ignoreEndOfDrag, { capture: true });
}

/** @param {Element} figure @param {Camera} camera */
function addZoom(figure, camera) {
  const { canvas } = camera;
  const stride = camera.middle.x / 8;
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    in: () => camera.zoom(ZOOM_STEP),
    out: () => camera.zoom(1 / ZOOM_STEP),
    fit: () => camera.fit(),
    ArrowLeft: () => camera.move(stride, 0),
    ArrowRight: () => camera.move(-stride, 0),
    ArrowUp: () => camera.move(0, stride),
    ArrowDown: () => camera.move(0, -stride),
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
  /** In a page that scrolls, the wheel zooms only with Ctrl, as a pinch on a touchpad does. @param {WheelEvent} event */
  const zoomByWheel = (event) => {
    if (event.ctrlKey || event.metaKey || figure.closest(".alone")) {
      event.preventDefault();
      camera.zoom(ZOOM_STEP ** Math.max(-1, Math.min(1, -event.deltaY / (event.deltaMode ? 3 : 100))), camera.pointAt(event));
    }
  };
  canvas.addEventListener("wheel", zoomByWheel, { passive: false });
  const scale = canvas.getScreenCTM()?.a ?? 1;
  if (canvas.clientWidth < 600 && scale < READABLE_SCALE) camera.zoom(READABLE_SCALE / scale);
}

/** @param {Element} figure @param {Camera} camera @param {Light} light */
function addSearch(figure, camera, light) {
  const [box] = all(figure, ".find", HTMLInputElement);
  const [status] = all(figure, ".status", HTMLElement);
  /** Accents, half-spaces and Arabic or Persian letter forms make no other word. @param {string} text */
  const plain = (text) =>
    text.trim().toLowerCase().normalize("NFKD").replace(/\p{M}|\u200c/gu, "").replaceAll("ي", "ی").replaceAll("ك", "ک");
  /** @type {Dot[]} */
  let found = [];
  box.addEventListener("input", () => {
    const typed = plain(box.value);
    found = light.marks.dots.filter((dot) => typed && plain(dot.label).includes(typed));
    found.sort((a, b) => a.label.length - b.label.length);
    light.marks.dots.forEach((dot) => dot.element.classList.toggle("is-found", found.includes(dot)));
    light.choose(found.length === 1 ? light.around(found[0]) : typed ? { dots: found, lines: [] } : null);
    status.textContent = typed ? `${found.length || "None"} found in this drawing.` : "";
    if (found.length > 0) camera.reveal(found[0]);
  });
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter") found[0]?.element.querySelector("text")?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  });
}

/** Each step of the slider takes away the next weakest lines. @param {Element} figure @param {Line[]} lines */
function addSlider(figure, lines) {
  const [slider] = all(figure, ".strength input", HTMLInputElement);
  const [shown] = all(figure, ".strength output", HTMLOutputElement);
  const steps = [...new Set(lines.map((line) => line.strength))].sort((a, b) => a - b);
  const update = () => {
    const least = steps[slider.valueAsNumber] ?? 0;
    lines.forEach((line) => line.element.classList.toggle("is-weak", line.strength < least));
    shown.value = least.toLocaleString("en", { maximumFractionDigits: 2 });
    slider.setAttribute("aria-valuetext", shown.value);
  };
  slider.max = String(Math.max(steps.length - 1, 0));
  slider.addEventListener("input", update);
  update();
}

/** @param {Element} figure @param {Light} light */
function addLegend(figure, light) {
  const buttons = all(figure, ".legend button", HTMLButtonElement);
  for (const button of buttons) {
    button.addEventListener("click", () => {
      const isOn = button.ariaPressed !== "true";
      buttons.forEach((other) => (other.ariaPressed = String(isOn && other === button)));
      /** @param {Dot | Line} mark */
      const isMember = (mark) => mark.element.dataset.group === button.dataset.group;
      const lines = light.marks.lines.filter(isMember);
      const dots = [...light.marks.dots.filter(isMember), ...lines.flatMap((line) => line.ends)];
      light.choose(isOn ? { dots, lines } : null);
    });
  }
}

/** @param {string} tag @param {(Node | string)[]} children @param {string} className */
function make(tag, children, className = "") {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/** With no server to link to, a panel lists a word's lines, and a line's passages. @param {HTMLElement} panel @param {Light} light */
function addDetails(panel, light) {
  const [body] = all(panel, "div", HTMLDivElement);
  const quotes = all(document, "template.quotes", HTMLTemplateElement);
  const { dots, lines } = light.marks;
  /** @type {Element | null} */
  let opener = null;
  /** @param {Marks} marks @param {Node[]} children */
  const open = (marks, children) => {
    if (!panel.contains(document.activeElement)) opener = document.activeElement;
    light.choose(marks);
    body.replaceChildren(...children);
    Object.assign(panel, { hidden: false, tabIndex: -1, scrollTop: 0 }).focus();
  };
  const close = () => {
    if (panel.contains(document.activeElement)) /** @type {HTMLElement | null} */ (opener)?.focus();
    panel.hidden = true;
    light.choose(null);
  };
  /** @param {Line} line */
  const showLine = (line) => {
    const [a, b] = line.ends.map((dot) => make("bdi", [dot.label]));
    const passages = quotes[lines.indexOf(line)].content.cloneNode(true);
    open({ dots: line.ends, lines: [line] }, [make("h2", [a, " and ", b]), make("p", [line.note], "note"), passages]);
  };
  /** @param {Dot} dot */
  const showDot = (dot) => {
    const around = light.around(dot);
    const items = [...around.lines].reverse().map((line) => {
      const other = line.ends[line.ends[0] === dot ? 1 : 0];
      const button = make("button", [make("bdi", [other.label]), " ", make("bdi", [line.note], "note")]);
      button.addEventListener("click", () => showLine(line));
      return make("li", [button]);
    });
    open(around, [make("h2", [make("bdi", [dot.label])]), make("ul", items)]);
  };

  lines.forEach((line) => line.element.addEventListener("click", () => showLine(line)));
  for (const dot of dots) {
    Object.assign(dot.element, { tabIndex: 0, role: "button" });
    dot.element.addEventListener("click", () => showDot(dot));
    dot.element.addEventListener("keydown", (event) => ["Enter", " "].includes(event.key) && showDot(dot));
  }
  panel.querySelector(".close")?.addEventListener("click", close);
  light.canvas.addEventListener("click", (event) => event.target === light.canvas && close());
  document.addEventListener("keydown", (event) => event.key === "Escape" && close());
}

for (const figure of all(document, ".drawing", HTMLElement)) {
  const [canvas] = all(figure, ".canvas", SVGSVGElement);
  const marks = readMarks(figure);
  const [camera, light] = [new Camera(canvas), new Light(canvas, marks)];
  followPointers(camera, marks, Number(figure.dataset.bend));
  addZoom(figure, camera);
  addSearch(figure, camera, light);
  addSlider(figure, marks.lines);
  addLegend(figure, light);
  all(document, ".details", HTMLElement).forEach((panel) => addDetails(panel, light));
  for (const dot of marks.dots) {
    dot.element.addEventListener("pointerenter", () => light.show(light.around(dot)));
    dot.element.addEventListener("pointerleave", () => light.show());
    dot.element.addEventListener("keyup", (event) => event.key === "Tab" && camera.reveal(dot));
  }
}
