// Makes a drawing zoom, drag, search and filter. Its layout is in the page already.

import { Camera } from "./camera.js";
import { addFind, addLegend, addSlider } from "./controls.js";
import { all } from "./dom.js";
import { addDragging, addZoom } from "./gestures.js";
import { addLight } from "./light.js";
import { Drawing } from "./marks.js";
import { addPanel } from "./panel.js";
import { addPicking } from "./picking.js";
import { State } from "./state.js";

/** As in the style sheet. */
const PHONE = matchMedia("(max-width: 40rem)");

for (const figure of all(document, ".drawing", HTMLElement)) {
  const [drawing, state] = [new Drawing(figure), new State()];
  const camera = new Camera(drawing, state);
  // The end of a drag must be known before it can count as a click.
  addDragging(drawing, camera);
  addPicking(drawing, camera);
  addZoom(drawing, camera);
  // The panel and the light go by what these controls leave.
  addSlider(drawing, state);
  addLegend(drawing, state);
  addFind(drawing, state, camera);
  all(document, ".details", HTMLElement).forEach((panel) => addPanel(panel, drawing, state));
  addLight(drawing, state);
  drawing.arrange(PHONE.matches);
  PHONE.addEventListener("change", () => {
    drawing.arrange(PHONE.matches);
    state.refresh();
  });
  state.start();
}
