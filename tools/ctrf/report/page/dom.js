// Building the page. Users' text only ever becomes text nodes and attribute values.

const find = (selector) => document.querySelector(selector);

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  return fill(node, children);
}

// Children are nodes, strings, or lists of them; false, null and "" leave nothing.
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// A section without a heading is hidden, with its link.
function caption(id, heading, note) {
  find(`#${id}`).hidden = !heading;
  find(`nav a[href="#${id}"]`)?.toggleAttribute("hidden", !heading);
  fill(find(`#${id} h2`), heading);
  fill(find(`#${id} .note`), note);
}

function setChoices(select, choices) {
  const chosen = select.value;
  fill(select, choices.map(([value, label]) => html("option", { value }, label)));
  if (choices.some(([value]) => String(value) === chosen)) select.value = chosen;
  select.hidden = choices.length < 2;
}

const range = (count) => Array.from({ length: count }, (_, i) => i);
const largest = (values) => values.reduce((a, b) => (b > a ? b : a), -Infinity);
const smallest = (values) => values.reduce((a, b) => (b < a ? b : a), Infinity);
const sideOf = (value) => (value < 0 ? "cost" : "earn");
const tint = (side, strength) => `background:rgb(var(--${side}) / ${strength.toFixed(2)})`;

const SIDES = { complaints: "cost", praise: "earn", mentions: "share" };
const MEASURE_CHOICES = [["complaints", "Complaints"], ["praise", "Praise"]];

// A bar with its interval as a whisker, on a scale up to `most`, and its label beyond both.
function bar(side, { value, low = value, high = value }, most, label, title) {
  const length = (share) => `calc((100% - 48px) * ${(share / most || 0).toFixed(4)})`;
  return html("div", { class: `bar ${side}`, title },
    html("i", { style: `width:${length(value)}` }),
    high > low && html("s", { style: `--at:${length(low)};width:${length(high - low)}` }),
    html("span", { style: `--at:${length(high)}` }, label));
}

const badge = (kind, text, title) => html("span", { class: `badge ${kind}`, title }, text);
const thinBadge = (part) => part.thin &&
  badge("thin", "few reviews", `Under ${data.thinReviews} reviews, so its figures are rough.`);
const unstableBadge = (topic) => data.topics[topic].unstable &&
  badge("thin", "unstable", "Another fit of the model may not find this topic.");

const quoteList = (side, quotes) =>
  quotes.map((text) => html("blockquote", { class: side, dir: "auto" }, text));

// Steps of the golden angle keep hues apart for any number of topics.
const topicStyle = (topic) =>
  `--topic:oklch(${[0.6, 0.76, 0.68][topic % 3]} 0.14 ${(255 + topic * 137.5) % 360})`;

const topicTag = (topic) =>
  html("span", { class: "topic", style: topicStyle(topic), title: data.topics[topic].title },
    html("span", {}, data.topics[topic].label), unstableBadge(topic));

// A column is {title, cell, class}, and to be sortable {key, rising}. `order` holds the sorting
// column's title and direction; a click on a heading changes it and calls `redraw`.
function sortedTable(table, columns, items, order, redraw, limit = Infinity, rowAttributes) {
  const sorting = columns.find((column) => column.title === order.title);
  const direction = order.rising ? 1 : -1;
  const compare = (a, b) =>
    typeof a === "string" ? direction * a.localeCompare(b)
      : (a === null) - (b === null) || direction * (a - b);
  const sorted = [...items].sort((a, b) => compare(sorting.key(a), sorting.key(b)));
  const heading = (column) => {
    const onclick = () => {
      order.rising = column === sorting ? !order.rising : Boolean(column.rising);
      order.title = column.title;
      redraw();
    };
    const sort = column === sorting ? (order.rising ? "ascending" : "descending") : undefined;
    return html("th", { class: column.class, "aria-sort": sort },
      column.key ? html("button", { onclick }, column.heading ?? column.title) : column.title);
  };
  const row = (item) =>
    html("tr", rowAttributes?.(item),
      columns.map((column) => html("td", { class: column.class }, column.cell(item))));
  fill(table, html("thead", {}, html("tr", {}, columns.map(heading))),
    html("tbody", {}, sorted.slice(0, limit).map(row)));
}

// `share(row, column)` is printed, and `strength(row, column)` from 0 to 1 is its shade.
function heatTable(rowHeadings, columnHeadings, share, strength) {
  const cell = (row, column) => {
    const shade = 0.62 * (strength(row, column) || 0);
    const colour = share(row, column) < 0.005 ? ";color:#aab2bd" : "";
    return html("td", { style: tint("share", shade) + colour }, percent(share(row, column)));
  };
  const wide = columnHeadings.length > 6 && columnHeadings.some((heading) => heading.length > 5);
  return html("table", { class: wide ? "heat wide" : "heat" },
    html("thead", {}, html("tr", {}, html("th"),
      columnHeadings.map((heading) => html("th", {}, html("span", {}, heading))))),
    html("tbody", {}, rowHeadings.map((heading, row) =>
      html("tr", {}, html("th", {}, heading), columnHeadings.map((_, i) => cell(row, i))))));
}
