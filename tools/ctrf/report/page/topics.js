// The ranking of topics, and the words and sentences of the chosen one.

const ranking = {};

function rankingColumns() {
  const { shares, costs, earnings, effects } = view.profile;
  const digits = view.digits + (data.regression ? 1 : 0);
  const longest = Math.max(largest(earnings), -smallest(costs));
  const name = { title: "Topic", cell: (topic) => html("button", {}, topicTag(topic)) };
  const share = { title: "Share", class: "number", key: (topic) => shares[topic],
    cell: (topic) => percent(shares[topic], 1) };
  if (!data.supervised) {
    const cell = (topic) => bar("", shares[topic] / largest(shares), percent(shares[topic], 1));
    return [name, { ...share, class: "lane long", cell }];
  }
  const lane = (side, values) => ({ key: (topic) => values[topic],
    cell: (topic) => bar(side, Math.abs(values[topic]) / longest, signed(values[topic], digits)) });
  return [
    name,
    share,
    { title: data.classes ? "Against" : "Costs", class: "lane number", rising: true,
      ...lane("cost", costs) },
    { title: data.classes ? "For" : "Earns", class: "lane", ...lane("earn", earnings) },
    { title: "Net", class: "number", rising: data.regression, key: (topic) => effects[topic],
      cell: (topic) =>
        html("b", { class: sideOf(effects[topic]) }, signed(effects[topic], digits)) },
  ];
}

function drawRanking() {
  const choose = (topic) => {
    ranking.chosen = topic;
    drawRanking();
    find("#ranking .chosen button").focus({ preventScroll: true });
  };
  sortedTable(find("#ranking"), rankingColumns(), range(data.K), ranking.order, drawRanking,
    Infinity, (topic) => ({ class: topic === ranking.chosen ? "chosen" : undefined,
      "data-topic": topic, onclick: () => choose(topic) }));
  drawTopic(ranking.chosen);
}

function examples(heading, side, words, sentences) {
  return words.length + sentences.length > 0 && [
    html("h4", {}, heading),
    html("div", { class: `chips ${side}` }, words.map((word) =>
      html("button", { class: "chip", onclick: () => showReviews({ query: word }) }, word))),
    sentences.map((text) => html("blockquote", { class: side, dir: "auto" }, text)),
  ];
}

function drawTopic(number) {
  const topic = data.topics[number];
  const leaning = (heading, side, found) =>
    found && examples(heading, side, found.words.slice(0, 7), found.sentences);
  const leanings = [
    leaning("Complaints", "cost", topic.damning[view.output]),
    data.supervised && leaning(data.classes ? `Evidence for ${outputName()}` : "Praise", "earn",
      topic.praising[view.output]),
  ].filter(Boolean);
  const typical = topic.typical.sentences.slice(0, leanings.length > 1 ? 0 : undefined);
  fill(find("#topic"),
    html("h3", {}, topicTag(number)),
    html("p", { class: "note" },
      `Topic ${number}, ${percent(view.profile.shares[number], 1)} of what is written`),
    examples("Common words", "", topic.typical.words, typical),
    leanings,
    html("button", { class: "link", onclick: () => showReviews({ topic: number }) },
      "Read its reviews →"));
}

// Topics from the most costly, the most telling or the largest, as the ranking first shows them.
function rankedTopics() {
  const { shares, effects } = view.profile;
  const key = (topic) =>
    data.regression ? effects[topic] : data.classes ? -effects[topic] : -shares[topic];
  return range(data.K).sort((a, b) => key(a) - key(b));
}

function drawTopics() {
  const hint = "Choose a topic to see its words and sentences.";
  if (data.regression) {
    const baseline = fixed(data.outputs[view.output].baseline, view.digits);
    caption("topics", "What each topic costs or earns",
      `Mean effect on the predicted ${outputName()} over all reviews, from a baseline of ` +
      `${baseline}. A topic costs in some reviews and earns in others. ${hint}`);
  } else if (data.classes) {
    caption("topics", `What points to ${outputName()}`, `Mean effect on the score of this class, ` +
      `in the ${counted(view.rows.length, "review")} put in it. ${hint}`);
  } else {
    caption("topics", "What the reviews are about", `Mean share of a review. ${hint}`);
  }
  ranking.order = { title: data.supervised ? "Net" : "Share", rising: data.regression };
  ranking.chosen = rankedTopics()[0];
  drawRanking();
}
