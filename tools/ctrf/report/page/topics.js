// The table of all topics, and the words and quotes of the chosen one.

const ranking = {};

const effectOn = (topic) => data.outputs[view.output].effects[topic];

function rankingColumns() {
  const estimate = (topic, measure) => estimateOf(data.topics[topic], measure);
  const most = largest(data.ranked.flatMap((topic) =>
    [estimate(topic, "complaints").high, estimate(topic, "praise").high]));
  const key = (measure) => (topic) => data.topics[topic][measure];
  const lane = (measure, turn) => ({ key: key(measure), cell: (topic) => {
    const rate = estimate(topic, measure);
    return bar(`${SIDES[measure]} ${turn}`, rate, most, rateText(rate), rateTitle(rate));
  } });
  const cost = (topic) => html("span", { title: `Likely ${intervalText(costOf(topic))}` },
    valueText(costOf(topic)));
  return [
    { title: "Topic", cell: (topic) => html("button", {}, topicTag(topic)) },
    { title: "Complain", class: "lane number", ...lane("complaints", "leftward") },
    { title: "Praise", class: "lane", ...lane("praise", "") },
    { title: "Mention", class: "number", key: key("mentions"),
      cell: (topic) => rateText(estimate(topic, "mentions")) },
    data.regression && { title: "Cost", class: "number", key: key("cost"), cell: cost },
    data.classes && { title: "Effect", class: "number", key: effectOn,
      cell: (topic) => signed(effectOn(topic), 2) },
  ].filter(Boolean);
}

function drawRanking() {
  const choose = (topic) => {
    ranking.chosen = topic;
    drawRanking();
    find("#ranking .chosen button").focus({ preventScroll: true });
  };
  sortedTable(find("#ranking"), rankingColumns(), data.ranked, ranking.order, drawRanking,
    Infinity, (topic) => ({ class: topic === ranking.chosen ? "chosen" : undefined,
      "data-topic": topic, onclick: () => choose(topic) }));
  drawTopic(ranking.chosen);
}

function drawTopic(number) {
  const topic = data.topics[number];
  const voice = (heading, measure, phrases, quotes) => quotes.length > 0 && [
    html("h4", {}, `${heading}: ${counted(topic[`${measure}_count`], "review")}`),
    phraseChips(number, measure, phrases), quoteList(SIDES[measure], quotes.slice(0, 3))];
  const plain = (heading, quotes) =>
    quotes.length > 0 && [html("h4", {}, heading), quoteList("", quotes)];
  const opinions = [
    data.classes && plain(`Evidence for ${outputName()}`, topic.evidence[view.output]),
    voice("Complaints", "complaints", topic.complaint_phrases, topic.complaint_quotes),
    voice("Praise", "praise", topic.praise_phrases, topic.praise_quotes),
  ].filter(Boolean);
  fill(find("#topic"),
    html("h3", {}, topicTag(number)),
    html("p", { class: "note" }, `Topic ${number}, ${percent(topic.share, 1)} of the text.`,
      data.regression && ` Its mean effect on ${outputName()}, against an average review, is ` +
        `${signed(effectOn(number), ratingDigits() + 1)}.`),
    html("h4", {}, "Common words"),
    html("div", { class: "chips" }, topic.words.map((word) =>
      html("button", { class: "chip", onclick: () => showReviews({ query: word }) }, word))),
    opinions.length ? opinions : plain("Typical", topic.typical),
    html("button", { class: "link", onclick: () => showReviews({ topic: number }) },
      "Read its reviews →"));
}

function drawTopics() {
  if (!data.ranked.length || !data.reviews) return caption("topics");
  caption("topics", "All topics", [
    "The share of all reviews that complain about a topic, praise it or mention it at all. " +
      "Whiskers are 95% intervals. ",
    data.classes && `The effect is on the score of ${outputName()}, in the reviews put in it. `,
    "Choose a topic to see its words and quotes."]);
  ranking.order = { title: data.classes ? "Effect" : "Complain", rising: false };
  ranking.chosen = data.classes
    ? [...data.ranked].sort((a, b) => effectOn(b) - effectOn(a))[0] : data.ranked[0];
  drawRanking();
}
