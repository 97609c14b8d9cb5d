// Draws the map, and answers the pointer and the keyboard on it.
const canvas = $("canvas"), context = canvas.getContext("2d"), tip = $("#tip");
const MARGIN = 28, MAX_ZOOM = 30, AREA_PER_NAME = 6000;

const view = { zoom: 1, x: 0.5, y: 0.5, width: 0, height: 0 };
// The chosen topic or subtopic, the dots that a search found, the dot under the pointer, and the one whose card stays open.
let singled = null, matches = null, pointed = null, selected = null, frame = 0;

const isShown = (dot) => (!singled || isIn(dot, singled)) && (!matches || matches.has(dot));
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
const quantile = (dots, axis, share) => dots.map((dot) => dot[axis]).sort((a, b) => a - b)[Math.floor(share * dots.length)];
const scale = (side) => (side - 2 * MARGIN) * view.zoom;
const place = (dot) => [
  view.width / 2 + (dot.x / 1e4 - view.x) * scale(view.width),
  view.height / 2 + (dot.y / 1e4 - view.y) * scale(view.height),
];
const isInView = ([x, y]) => x >= 0 && y >= 0 && x <= view.width && y <= view.height;

// The corners of a topic's mark, from −1 to 1; none for a circle.
function corners(style) {
  const shape = style.clipPath;
  return shape.startsWith("polygon") ? shape.match(/[\d.]+/g).map((percent) => percent / 50 - 1) : null;
}

function trace([x, y], corners, radius) {
  context.beginPath();
  if (!corners) return context.arc(x, y, radius, 0, 2 * Math.PI);
  const reach = 1.15 * radius;
  for (let at = 0; at < corners.length; at += 2) context.lineTo(x + reach * corners[at], y + reach * corners[at + 1]);
  context.closePath();
}

function draw() {
  Object.assign(view, { width: canvas.clientWidth, height: canvas.clientHeight });
  [canvas.width, canvas.height] = [view.width * devicePixelRatio, view.height * devicePixelRatio];
  context.scale(devicePixelRatio, devicePixelRatio);
  const page = getComputedStyle(canvas), card = page.getPropertyValue("--card");
  for (const button of all("#legend button")) {
    const style = getComputedStyle(button.querySelector(".mark"));
    Object.assign(topics.get(JSON.parse(button.dataset.topic)), { colour: style.backgroundColor, corners: corners(style) });
  }
  const radius = clamp(0.2 * Math.sqrt((view.width * view.height * view.zoom) / dots.length), 1.5, 5.5);
  const paint = (dot, radius) => {
    const { colour, corners } = topics.get(dot.topic_id);
    context.fillStyle = colour;
    trace(place(dot), corners, radius);
    context.fill();
  };
  context.globalAlpha = 0.13;
  for (const dot of dots) if (!isShown(dot)) paint(dot, radius);
  context.globalAlpha = 0.85;
  for (const dot of dots) if (isShown(dot)) paint(dot, matches ? radius + 1.5 : radius);
  context.globalAlpha = 1;
  drawNames(page, card);
  const current = selected ?? pointed;
  if (current) {
    paint(current, radius + 3);
    Object.assign(context, { strokeStyle: page.color, lineWidth: 2 }).stroke();
  }
}

// What to name: each topic, or each subtopic of the one singled out.
function groups() {
  if (!singled) return data.topics.filter((topic) => topic.id !== null);
  return singled.subtopics.length ? singled.subtopics : [singled];
}

// The place near a group's middle where its name hides least, with as many of the name's terms as there is room for.
function nameBox({ group, x, y }, height, room, marks, taken) {
  const terms = group.name.split(", "), own = new Set(group.dots);
  const overlap = (a, b) => a.left < b.left + b.width && b.left < a.left + a.width && Math.abs(a.top - b.top) < height + 2;
  for (let kept = terms.length; kept > 0; kept--) {
    const text = terms.slice(0, kept).join(", "), width = context.measureText(text).width + 14;
    if (width > room && kept > 1) continue;
    const left = clamp(x - width / 2, 2, view.width - width - 2);
    const column = marks.filter(({ at }) => at[0] > left && at[0] < left + width);
    const boxes = [0, -0.6, 0.6, -1.2, 1.2, -1.8, 1.8].map((rows) => {
      const top = clamp(y + (rows - 0.5) * height, 2, view.height - height - 2);
      const hidden = column.filter(({ at }) => at[1] > top - 3 && at[1] < top + height + 3);
      // Lying on another group is worse than hiding its own, since it would seem to name that one.
      const harm = hidden.reduce((sum, { dot }) => sum + (own.has(dot) ? 1 : 3), 0) / own.size;
      return { text, left, width, top, cost: harm + 0.2 * Math.abs(rows) };
    });
    const box = boxes.sort((a, b) => a.cost - b.cost).find((box) => !taken.some((other) => overlap(box, other)));
    if (box) return box;
  }
}

function drawNames(page, card) {
  const size = view.width < 500 ? 11 : 12.5, height = size + 8, taken = [];
  Object.assign(context, { font: `600 ${size}px ${page.fontFamily}`, textAlign: "center", textBaseline: "middle" });
  const marks = (singled?.dots ?? dots).map((dot) => ({ dot, at: place(dot) }));
  const names = groups().filter((group) => group.dots.length).map((group) => {
    const [x, y] = place({ x: quantile(group.dots, "x", 0.5), y: quantile(group.dots, "y", 0.5) });
    return { group, x, y };
  }).filter(({ x, y }) => isInView([x, y])).slice(0, (view.width * view.height) / AREA_PER_NAME);
  for (const name of names) {
    const box = nameBox(name, height, (0.9 * view.width) / Math.sqrt(names.length), marks, taken);
    if (!box) continue;
    taken.push(box);
    context.beginPath();
    context.roundRect(box.left, box.top, box.width, height, height / 2);
    Object.assign(context, { globalAlpha: matches ? 0.5 : 0.88, fillStyle: card }).fill();
    Object.assign(context, { strokeStyle: name.group.root.colour, lineWidth: 1 }).stroke();
    Object.assign(context, { globalAlpha: matches ? 0.6 : 1, fillStyle: page.color });
    // The isolate keeps the order of a right-to-left name.
    context.fillText(`\u2068${box.text}\u2069`, box.left + box.width / 2, box.top + height / 2 + 0.5);
  }
  context.globalAlpha = 1;
}

// A selected document's card stays, whatever the pointer crosses on its way there.
function showTip() {
  const dot = selected ?? pointed;
  tip.classList.toggle("open", !!selected);
  if (tip.dot !== dot) {
    tip.dot = dot;
    if (!dot) return tip.replaceChildren();
    tip.replaceChildren(
      element("button", { className: "close", ariaLabel: "Close", onclick: () => select(null) }, "×"),
      element("strong", {}, ...path(topicOf(dot))),
      element("p", { dir: "auto" }, excerpt(dot)),
      element("p", { className: "small muted" }, ...facts(dot), dot.words && ` · key words: ${dot.words}`),
    );
  }
  if (!dot) return;
  const [x, y] = place(dot), below = y + 16 + tip.offsetHeight < view.height;
  tip.style.left = `${clamp(x - tip.offsetWidth / 2, 4, view.width - tip.offsetWidth - 4)}px`;
  tip.style.top = `${clamp(below ? y + 16 : y - 16 - tip.offsetHeight, 0, view.height - tip.offsetHeight)}px`;
}

function update() {
  // Zoomed in, an island at the edge can be brought to the middle.
  const edge = Math.max(0, 1 - view.zoom / 2);
  [view.x, view.y] = [clamp(view.x, edge, 1 - edge), clamp(view.y, edge, 1 - edge)];
  canvas.classList.toggle("zoomed", view.zoom > 1);
  showTip();
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(draw);
}

// The shown dot with the least cost, given its offset from a place.
function best([x, y], cost, limit = Infinity) {
  let found = null;
  for (const dot of dots.filter(isShown)) {
    const [dotX, dotY] = place(dot), paid = cost(dotX - x, dotY - y);
    if (paid < limit) [found, limit] = [dot, paid];
  }
  return found;
}
const under = (event, reach) => best([event.offsetX, event.offsetY], (dx, dy) => Math.hypot(dx, dy), reach);

function select(dot) {
  [selected, pointed] = [dot, null];
  if (dot && !isInView(place(dot))) [view.x, view.y] = [dot.x / 1e4, dot.y / 1e4];
  update();
}

// Selects a dot and brings its card into view, since on a phone that lies below the map.
function reveal(dot) {
  select(dot);
  if (dot) tip.scrollIntoView({ block: "nearest" });
}

// Zooms about a place on the canvas, which stays where it is.
function zoom(factor, [x, y] = selected ? place(selected) : [view.width / 2, view.height / 2]) {
  const before = view.zoom;
  view.zoom = clamp(before * factor, 1, MAX_ZOOM);
  view.x += ((x - view.width / 2) / scale(view.width)) * (view.zoom / before - 1);
  view.y += ((y - view.height / 2) / scale(view.height)) * (view.zoom / before - 1);
  update();
}

// Frames a topic's dots, outliers aside; null shows everything.
function frameTopic(topic) {
  view.zoom = 1;
  if (!topic?.dots.length) return;
  const [xs, ys] = ["x", "y"].map((axis) => [0.05, 0.95].map((share) => quantile(topic.dots, axis, share) / 1e4));
  const zoom = clamp(0.65 / Math.max(xs[1] - xs[0], ys[1] - ys[0]), 1, 6);
  Object.assign(view, { zoom, x: (xs[0] + xs[1]) / 2, y: (ys[0] + ys[1]) / 2 });
}

let drag = null;
canvas.onpointerdown = (event) => (drag = { x: event.clientX, y: event.clientY, from: { ...view }, moved: false });
canvas.onpointermove = (event) => {
  if (drag && event.buttons && view.zoom > 1) {
    const [dx, dy] = [event.clientX - drag.x, event.clientY - drag.y];
    drag.moved ||= Math.hypot(dx, dy) > 4;
    [view.x, view.y] = [drag.from.x - dx / scale(view.width), drag.from.y - dy / scale(view.height)];
    return update();
  }
  const dot = selected || event.pointerType === "touch" ? null : under(event, 14);
  if (dot === pointed) return;
  pointed = dot;
  update();
};
canvas.onpointerleave = () => {
  pointed = null;
  update();
};
canvas.onclick = (event) => drag?.moved || reveal(under(event, 24));
canvas.ondblclick = (event) => zoom(2, [event.offsetX, event.offsetY]);
// A plain wheel must still scroll the page; a pinch on a trackpad comes as a wheel with Control held.
canvas.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 100), [event.offsetX, event.offsetY]);
}, { passive: false });

canvas.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const heading = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  const factor = { "+": 1.6, "=": 1.6, "-": 0.625 }[event.key];
  if (heading && selected) {
    const cost = (dx, dy) => {
      const ahead = dx * heading[0] + dy * heading[1], aside = Math.abs(dx * heading[1] + dy * heading[0]);
      return ahead > 0 ? ahead + 2 * aside : Infinity;
    };
    select(best(place(selected), cost) ?? selected);
  } else if (heading) select(best([view.width / 2, view.height / 2], (dx, dy) => Math.hypot(dx, dy)));
  else if (factor) zoom(factor);
  else return;
  event.preventDefault();
};

for (const button of all("[data-zoom]")) button.onclick = () => zoom(+button.dataset.zoom);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
addEventListener("beforeprint", draw);
new ResizeObserver(draw).observe(canvas);
draw();
