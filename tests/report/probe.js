// Uses the report as a reader would, and tells the frame's parent what happened.
const $ = (selector) => document.querySelector(selector), all = (selector) => [...document.querySelectorAll(selector)];
const canvas = $("canvas"), { dots } = JSON.parse($("#map-data").textContent), seen = { faults };
const tip = () => $("#tip").textContent;
const press = (key) => (canvas.dispatchEvent(new KeyboardEvent("keydown", { key })), tip());
const type = (value) => Object.assign($("#find"), { value }).dispatchEvent(new Event("input"));
const channels = (colour) => colour.match(/\d+/g).slice(0, 3).map(Number);
// Relative luminance, as WCAG 2 defines it.
const luminance = (colour) => channels(colour)
  .map((value) => (value <= 10 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4))
  .reduce((sum, value, at) => sum + value * [0.2126, 0.7152, 0.0722][at], 0);

async function use() {
  await new Promise((resolve) => setTimeout(resolve, 200));
  const background = getComputedStyle(document.body).backgroundColor;
  const [dark, light] = [background, getComputedStyle($(".muted")).color].map(luminance).sort((a, b) => a - b);
  const shapes = all("#legend .mark").map((mark) => getComputedStyle(mark).clipPath).slice(0, 2);
  const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
  Object.assign(seen, {
    heading: $("h1").textContent,
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
    background: channels(background)[0],
    contrast: (light + 0.05) / (dark + 0.05),
    painted: pixels.filter((value, at) => at % 4 === 3 && value > 0).length,
    marksDiffer: shapes[0] !== shapes[1],
  });

  // The topmost dot lies one margin below the canvas's edge.
  const box = canvas.getBoundingClientRect(), top = dots.find((dot) => dot.y === 0);
  const at = { clientX: box.left + 28 + (top.x / 1e4) * (box.width - 56), clientY: box.top + 26 };
  canvas.dispatchEvent(new PointerEvent("pointermove", at));
  Object.assign(seen, { hovered: tip(), hoveredId: top.id });
  canvas.dispatchEvent(new PointerEvent("pointerleave"));

  Object.assign(seen, { firstKey: press("ArrowRight"), secondKey: press("ArrowRight"), escaped: press("Escape") });

  const matches = dots.filter((dot) => /election/i.test(dot.text + dot.words)), topic = matches[0].topic_id;
  type("ELECTION");
  Object.assign(seen, { results: all("#results li").length, expected: matches.length });
  $("#results button").click();
  seen.chosen = tip().toLowerCase();
  $(`#legend [data-topic="${topic}"]`).click();
  seen.singled = all("#results li").length;
  seen.inTopic = matches.filter((dot) => dot.topic_id === topic).length;

  await new Promise((resolve) => setTimeout(resolve, 200));
  seen.requests = performance.getEntriesByType("resource").length;
  Object.assign(seen, { ran: "ran" in window, images: document.images.length });
}
use().catch((error) => faults.push(String(error))).then(() => parent.postMessage(JSON.stringify(seen), "*"));
