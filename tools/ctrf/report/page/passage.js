// One review: its facts, its text coloured by topic and contribution, and the topics that it mentions.

const EXCERPT = 700;  // characters shown until the reader asks for all

// Text from `from` to `to`, wrapped in the marks of each layer, outermost first. A layer's marks
// are in order, and `next` remembers how far they have been used.
function nest(text, from, to, [layer, ...inner]) {
  if (from >= to) return [];
  if (!layer) return [text.slice(from, to)];
  const nodes = [];
  for (; layer.next < layer.marks.length && layer.marks[layer.next].start < to; layer.next++) {
    const mark = layer.marks[layer.next];
    const start = Math.max(mark.start, from), end = Math.min(mark.end, to);
    if (start >= end) continue;
    nodes.push(nest(text, from, start, inner), layer.wrap(mark, nest(text, start, end, inner)));
    from = end;
    if (mark.end > to) break;
  }
  return [nodes, nest(text, from, to, inner)];
}

function findHits(text, terms) {
  if (!terms.length) return [];
  const literal = (term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("'", "['’]");
  return [...text.matchAll(new RegExp(terms.map(literal).join("|"), "giu"))]
    .map((hit) => ({ start: hit.index, end: hit.index + hit[0].length }));
}

const wordMark = (level, title, children) =>
  html("span", { class: "word", style: tint(sideOf(level), 0.45 * Math.abs(level) ** 0.7), title },
    children);

function colouredText(review, hits, from, to) {
  const topicOf = (mark) => data.topics[mark.topic].title;
  return nest(review.text, from, to, [
    { marks: review.mentions, next: 0, wrap: (mark, children) => html("span",
      { class: "mention", "data-topic": mark.topic, style: topicStyle(mark.topic),
        title: topicOf(mark) + [", a complaint", "", ", praise"][mark.level + 1] }, children) },
    { marks: hits, next: 0, wrap: (_, children) => html("mark", {}, children) },
    { marks: review.words, next: 0,
      wrap: (mark, children) => wordMark(mark.level, topicOf(mark), children) },
  ]);
}

// A long review opens at what the reader is looking for, and ends at a space.
function passage(review, terms, topic) {
  const { text, mentions } = review;
  const hits = findHits(text, terms);
  const paragraph = html("p", { dir: "auto" });
  const showAll = () => fill(paragraph, colouredText(review, hits, 0, text.length));
  if (text.length < 1.3 * EXCERPT) return showAll();
  const spaceAfter = (place) => place + Math.max(0, text.slice(place, place + 40).search(/\s/));
  const focus = (hits[0] ?? mentions.find((mention) => mention.topic === topic))?.start ?? 0;
  const from = focus < 0.6 * EXCERPT ? 0 : spaceAfter(focus - 0.2 * EXCERPT);
  const to = Math.min(text.length, spaceAfter(from + EXCERPT));
  return fill(paragraph, from > 0 && "…", colouredText(review, hits, from, to),
    to < text.length && " …", html("button", { class: "link", onclick: showAll }, "Show all"));
}

function facts(row) {
  const fact = (name, value) => html("span", {}, `${name} `, html("b", {}, value));
  return html("div", { class: "facts" },
    hasTruth(row) && (data.classes ? fact("Class", classOf(row))
      : fact("Rated", brief(ratingOf(row)))),
    data.regression && fact("Predicted", fixed(predictionOf(row), ratingDigits())),
    data.classes && fact("Predicted", `${predictedClassOf(row)} (${percent(probabilityOf(row))})`),
    groupOf(row) && html("span", {}, groupOf(row)),
    timeOf(row) && html("span", {}, timeOf(row)),
    idOf(row) && html("span", {}, idOf(row)),
    !knownWords(row) && html("span", {}, "No word that the model knows"));
}

// Pointing at a topic beside a review lights up its mentions.
function spotlight(topic) {
  const light = (on) => (event) => event.currentTarget.closest("article")
    .querySelectorAll(`[data-topic="${topic}"]`)
    .forEach((node) => node.classList.toggle("lit", on));
  return { onmouseenter: light(true), onmouseleave: light(false) };
}

// The topics that a review mentions, the one that the reader chose first.
function mainTopics(row, chosenTopic) {
  const weight = (topic) => (topic === chosenTopic) + shareOf(row, topic);
  const topics = data.ranked.filter((topic) => voices(row, topic, "mentions"))
    .sort((a, b) => weight(b) - weight(a)).slice(0, 6);
  return html("ul", {}, topics.map((topic) => html("li", spotlight(topic), topicTag(topic),
    html("span", {},
      voices(row, topic, "complaints") && badge("cost", "complaint"),
      voices(row, topic, "praise") && badge("earn", "praise")))));
}

const reviewCard = (review, terms, topic) =>
  html("article", { "data-row": review.row },
    facts(review.row), passage(review, terms, topic), mainTopics(review.row, topic));
