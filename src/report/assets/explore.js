// The panel beside the map: the search box, the topics and subtopics, and their documents.
const find = $("#find");

function choice(topic) {
  const onclick = () => choose(topic !== singled ? topic : topic.root === topic ? null : topic.root);
  const className = `${topic.class} ${singled && topic.root !== topic ? "within" : ""}`;
  const size = element("span", { className: "number muted" }, number(topic.size));
  const button = element("button", { className, onclick, ariaPressed: topic === singled }, mark(topic), isolated(topic.name), size);
  button.dataset.topic = topic.id;
  return element("li", {}, button);
}

const result = (dot) => element("li", {}, element("button", { onclick: () => reveal(dot) }, mark(topicOf(dot)), isolated(excerpt(dot))));

function search() {
  const holds = matcher(find.value), isListing = !!(holds || singled);
  matches = holds && new Set(dots.filter(holds));
  const named = [...topics.values()].filter((topic) => topic.id !== null && holds?.(topic));
  const choices = singled ? [singled.root, ...singled.root.subtopics.filter((topic) => topic.size)] : named;
  const scrolled = $("#choices").scrollTop, found = isListing ? dots.filter(isShown) : [];
  $("#choices").replaceChildren(...choices.map(choice));
  [$("#legend").hidden, $("#choices").hidden, $("#results").hidden] = [isListing, !choices.length, !isListing];
  $("#choices").scrollTop = scrolled;
  fill($("#results"), found, result);
  const among = (singled?.dots ?? dots).length, whole = holds ? `${number(found.length)} of the ${number(among)}` : number(among);
  $("#found").textContent = isListing ? `${whole} document${among === 1 ? "" : "s"} on the map` : "";
  select(null);
}

// Lists a topic or subtopic and fades all others; null shows everything.
function choose(topic) {
  const focused = document.activeElement.dataset?.topic;
  // Words that found the topic's name need not be in its documents.
  if (!singled && topic && matcher(find.value)?.(topic)) find.value = "";
  singled = topic;
  frameTopic(topic);
  Object.assign($("#onward"), { hidden: !topic, href: topic?.id === null ? "#unmatched" : `#topic-${topic?.root.id}` });
  search();
  $(`.side ul:not([hidden]) [data-topic="${focused}"]`)?.focus();
}

function reset() {
  find.value = "";
  choose(null);
}

find.oninput = search;
$("#reset").onclick = reset;
addEventListener("keydown", (event) => event.key === "Escape" && !dialog.open && reset());
for (const button of all("#legend button")) button.onclick = () => choose(topics.get(JSON.parse(button.dataset.topic)));
