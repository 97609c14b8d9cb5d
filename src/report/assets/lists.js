// The page's data, and the dialog that lists the documents of a topic or of a cell. Users' text goes only into text nodes.
const $ = (selector) => document.querySelector(selector), all = (selector) => [...document.querySelectorAll(selector)];
const data = JSON.parse($("#page-data").textContent), { dots } = data;
const PAGE_LENGTH = 50;
const number = (value) => value.toLocaleString("en");

// Every topic and subtopic by its id, which is null for no topic.
const topics = new Map();
for (const topic of data.topics) {
  for (const each of [topic, ...topic.subtopics]) topics.set(each.id, Object.assign(each, { root: topic, dots: [] }));
}
const isIn = (entry, topic) => entry.topic_id === topic.id || entry.subtopic_id === topic.id;
for (const dot of dots) {
  topics.get(dot.topic_id).dots.push(dot);
  topics.get(dot.subtopic_id)?.dots.push(dot);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
const mark = (topic) => element("i", { className: `mark ${topic.class}` });
const isolated = (text) => element("bdi", {}, text);
const excerpt = (entry) => [entry.title, entry.text].filter(Boolean).join(" – ");

// "Topic › subtopic", after the topic's mark.
function path(topic) {
  return [mark(topic), " ", ...(topic.root === topic ? [] : [isolated(topic.root.name), " › "]), isolated(topic.name)];
}
const topicOf = (entry) => topics.get(entry.subtopic_id ?? entry.topic_id);

// A document's id, link, confidence and label.
function facts(entry) {
  const id = entry.url ? element("a", { href: entry.url, rel: "noreferrer" }, isolated(entry.id)) : isolated(entry.id);
  return [id, ` · ${entry.confidence}`, ...(entry.label ? [" · labelled ", isolated(entry.label)] : [])];
}

// Fills a list with the first of `items`, and a button for more.
function fill(list, items, render, start = 0) {
  if (start === 0) list.replaceChildren();
  const added = items.slice(start, start + PAGE_LENGTH).map(render);
  list.append(...added);
  if (start + PAGE_LENGTH < items.length) {
    const more = element("li", { className: "more" }, element("button", { className: "link" }, "Show more"));
    more.firstChild.onclick = () => {
      more.remove();
      fill(list, items, render, start + PAGE_LENGTH);
    };
    list.append(more);
  }
  if (start === 0) list.scrollTop = 0;
  else added[0].querySelector("button, a")?.focus();
}

const dialog = $("dialog");
function showList(title, entries, size) {
  $("#list-title").replaceChildren(...title);
  const whole = `${number(size)} document${size === 1 ? "" : "s"}`;
  $("#list-note").textContent = entries.length < size ? `${number(entries.length)} of its ${whole}` : whole;
  dialog.showModal();
  fill($("#list"), entries, (entry) => element("li", { className: "entry" },
    element("p", { dir: "auto" }, excerpt(entry) || "No text to show"),
    element("p", { className: "small muted" }, ...facts(entry), " · ", ...path(topicOf(entry))),
  ));
}

addEventListener("click", ({ target }) => {
  // A click beside the dialog reaches the dialog itself.
  if (target === dialog) return dialog.close();
  const { list, cell } = target.closest("[data-list], [data-cell]")?.dataset ?? {};
  if (list) {
    const topic = topics.get(JSON.parse(list));
    showList(path(topic), [...topic.dots, ...data.examples.filter((entry) => isIn(entry, topic))], topic.size);
  } else if (cell) showList([data.cells[cell].title], data.cells[cell].documents, data.cells[cell].size);
});
$(".confusion")?.addEventListener("pointerover", ({ target }) => {
  if (target.dataset.cell) target.title = data.cells[target.dataset.cell].title;
});
