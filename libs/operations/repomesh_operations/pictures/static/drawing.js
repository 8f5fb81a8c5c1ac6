// Draw a picture that the server has laid out.
import { counted, h, s } from "./dom.js";

export const KINDS = ["code", "api", "runtime", "data", "build"];

// `boxLink(box)` and `lineLink(dependent, target)` give the address that a click leads to, if any.
export function draw(picture, { boxLink, lineLink, isChosen }) {
  const boxes = picture.boxes.map((box) => drawBox(box, boxLink(box)));
  const lines = picture.lines.map((line) => {
    const ends = [picture.boxes[line.dependent], picture.boxes[line.target]];
    return drawLine(line, ends, lineLink?.(...ends), isChosen?.(...ends));
  });
  const ofWeight = (isMinor) => lines.filter((_, at) => picture.lines[at].isMinor === isMinor);
  const lanes = picture.lanes.map((lane) => [
    s("rect", { class: "lane", y: lane.y, width: picture.width, height: lane.height, rx: 10 }),
    s("text", { class: "lane-label", x: 12, y: lane.y + 18 }, lane.label),
  ]);
  const scene = s(
    "g",
    { class: "scene" },
    KINDS.map(arrow),
    lanes,
    ofWeight(true),
    boxes,
    ofWeight(false),
  );
  highlightOnPointing(scene, picture, boxes, lines);
  return scene;
}

export function legend(picture, unsure) {
  const sample = (classes, label) =>
    h(
      "span",
      {},
      s(
        "svg",
        { width: 20, height: 8, class: `line ${classes}` },
        s("path", { class: "sample", d: "M0 4h20" }),
      ),
      label,
    );
  const has = (test) => picture.lines.some(test);
  return h(
    "div",
    { class: "legend" },
    KINDS.filter((kind) => has((line) => line.kind === kind)).map((kind) => sample(kind, kind)),
    has((line) => line.status === "proposed") && sample("proposed", unsure),
    has((line) => line.status === "dismissed") && sample("dismissed", "dismissed"),
    h(
      "span",
      {},
      has((line) => line.isMinor)
        ? "Strongest lines only: point at a box for its others"
        : "Arrows point at what is depended on",
    ),
  );
}

function arrow(kind) {
  const size = { markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse", refX: 8, refY: 4 };
  const head = s("path", { class: "arrow", d: "M0 0L8 4L0 8z" });
  return s("marker", { id: `arrow-${kind}`, class: kind, orient: "auto", ...size }, head);
}

function drawBox(box, href) {
  const classes = ["box", box.shape, box.isSubject && "subject", box.isStale && "stale"];
  return s(
    href ? "a" : "g",
    { href, class: classes, transform: `translate(${box.x} ${box.y})`, "aria-label": box.name },
    s("title", {}, box.name),
    s("rect", { width: box.width, height: box.height, rx: 7 }),
    s("text", { class: "label", x: 12, y: box.note ? 17 : 25 }, box.label),
    box.note && s("text", { class: "note", x: 12, y: 32 }, box.note),
  );
}

function drawLine(line, [dependent, target], href, isChosen) {
  const label = `${dependent.name} → ${target.name}: ${line.kind}`;
  const classes = ["line", line.kind, line.status, line.isMinor && "minor", isChosen && "chosen"];
  return s(
    href ? "a" : "g",
    { href, class: [...classes, line.count > 9 && "heavy"], "aria-label": label },
    s("title", {}, label, line.count > 1 && `, ${counted(line.count, "link")}`),
    s("path", { class: "reach", d: line.path }),
    s("path", { class: "stroke", d: line.path }),
  );
}

function highlightOnPointing(scene, picture, boxes, lines) {
  const related = new Map([...boxes, ...lines].map((element) => [element, [element]]));
  picture.lines.forEach((line, at) => {
    const parts = [lines[at], boxes[line.dependent], boxes[line.target]];
    for (const part of parts) related.get(part).push(...parts);
  });
  let lit = [];
  const light = (pointed) => {
    for (const element of lit) element.classList.remove("lit");
    lit = related.get(pointed?.closest(".box, .line")) ?? [];
    for (const element of lit) element.classList.add("lit");
    scene.classList.toggle("pointed", lit.length > 0);
  };
  scene.addEventListener("pointerover", (event) => light(event.target));
  scene.addEventListener("pointerleave", () => light(null));
  // A listener for focus would make an SVG element a tab stop, so each link has its own.
  for (const link of scene.querySelectorAll("a")) {
    link.addEventListener("focus", () => light(link));
    link.addEventListener("blur", () => light(null));
  }
}
