// A picture that can be panned and zoomed, by pointer and by keyboard.
import { h, s } from "./dom.js";
import { draw, legend } from "./drawing.js";

const PADDING = 24;
const LEGEND_HEIGHT = 36;
const LEGIBLE_SCALE = 0.6;
const DRAG_THRESHOLD = 4;
const PAN_KEYS = {
  ArrowLeft: [60, 0],
  ArrowRight: [-60, 0],
  ArrowUp: [0, 60],
  ArrowDown: [0, -60],
};

// Where the reader moved the last picture. It holds while the same view is drawn again.
let moved = null;

class Camera {
  constructor(view, picture, svg, scene) {
    Object.assign(this, { view, picture, svg, scene, x: 0, y: 0, scale: 1 });
  }

  show(x, y, scale) {
    Object.assign(this, { x, y, scale });
    this.scene.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  }

  move(x, y, scale = this.scale) {
    this.show(x, y, scale);
    moved = this;
  }

  pan(right, down) {
    this.move(this.x + right, this.y + down);
  }

  zoom(factor, x = this.svg.clientWidth / 2, y = this.svg.clientHeight / 2) {
    const step = Math.min(Math.max(this.scale * factor, 0.05), 3) / this.scale;
    this.move(x - (x - this.x) * step, y - (y - this.y) * step, this.scale * step);
  }

  // What does not fit at the smallest scale starts at its subject, or else at its corner.
  fit(smallest = 0) {
    const [width, height] = [this.svg.clientWidth, this.svg.clientHeight - LEGEND_HEIGHT];
    const fitting = Math.min(
      (width - 2 * PADDING) / this.picture.width,
      (height - 2 * PADDING) / this.picture.height,
    );
    const scale = Math.max(Math.min(fitting, 1.15), smallest);
    const subject = this.picture.boxes.find((box) => box.isSubject);
    const start = (room, size, middle) =>
      size * scale < room
        ? (room - size * scale) / 2
        : Math.max(Math.min(room / 2 - middle * scale, PADDING), room - size * scale - PADDING);
    const [x, y] = subject ? [subject.x + subject.width / 2, subject.y] : [0, 0];
    this.show(start(width, this.picture.width, x), start(height, this.picture.height, y), scale);
  }

  reveal(element) {
    const [inner, outer] = [element, this.svg].map((each) => each.getBoundingClientRect());
    const shift = (low, high) =>
      Math.max(outer[low] + PADDING - inner[low], 0) ||
      Math.min(outer[high] - PADDING - inner[high], 0);
    this.pan(shift("left", "right"), shift("top", "bottom"));
  }
}

// `view` names what is shown. In a page that scrolls, the wheel zooms only with Ctrl.
export function viewer(picture, { view, inPage = false, unsure = "proposed", ...links }) {
  const scene = draw(picture, links);
  const svg = s(
    "svg",
    {
      class: "picture",
      tabindex: 0,
      role: "group",
      "aria-label": "Picture. Arrow keys pan; plus, minus and 0 zoom.",
    },
    scene,
  );
  const camera = new Camera(view, picture, svg, scene);
  const refit = () => {
    moved = null;
    camera.fit();
  };
  const zooms = {
    "+": () => camera.zoom(1.25),
    "=": () => camera.zoom(1.25),
    "-": () => camera.zoom(0.8),
    0: refit,
  };
  svg.addEventListener("keydown", (event) => {
    const action = PAN_KEYS[event.key]
      ? () => camera.pan(...PAN_KEYS[event.key])
      : zooms[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  svg.addEventListener(
    "focusin",
    ({ target }) => target.matches("a:focus-visible") && camera.reveal(target),
  );
  followPointer(svg, camera, inPage);
  const button = (label, name, onclick) =>
    h("button", { type: "button", "aria-label": name, title: name, onclick }, label);
  const frame = h(
    "div",
    { class: "viewer" },
    svg,
    legend(picture, unsure),
    h(
      "div",
      { class: "zoom" },
      button("+", "Zoom in", zooms["+"]),
      button("−", "Zoom out", zooms["-"]),
      button("Fit", "Fit all", refit),
    ),
  );
  new ResizeObserver(() => {
    if (moved?.view === view) camera.show(moved.x, moved.y, moved.scale);
    else if (frame.isConnected) camera.fit(LEGIBLE_SCALE);
  }).observe(frame);
  return frame;
}

function followPointer(svg, camera, inPage) {
  let last = null;
  svg.addEventListener("dragstart", (event) => event.preventDefault());
  svg.addEventListener("pointerdown", (event) => (last = event));
  svg.addEventListener("pointerup", () => (last = null));
  svg.addEventListener("pointermove", (event) => {
    if (last?.pointerId !== event.pointerId || !event.buttons) return;
    const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    if (!svg.hasPointerCapture(event.pointerId) && Math.hypot(right, down) < DRAG_THRESHOLD) return;
    // Once captured, the drag does not end as a click on a link.
    svg.setPointerCapture(event.pointerId);
    camera.pan(right, down);
    last = event;
  });
  const onWheel = (event) => {
    if (inPage && !event.ctrlKey) return;
    event.preventDefault();
    const { left, top } = svg.getBoundingClientRect();
    camera.zoom(Math.exp(-event.deltaY / 400), event.clientX - left, event.clientY - top);
  };
  svg.addEventListener("wheel", onWheel, { passive: false });
}
