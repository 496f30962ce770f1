// The answer that the page leads with: the topics that most reviews complain about.

const TOP_COMPLAINTS = 3;

const topComplaints = () =>
  data.ranked.filter((topic) => data.topics[topic].complaints_count > 0).slice(0, TOP_COMPLAINTS);

const costName = () => data.outputs[data.costOutput].name;

// Costs are read against each other, so all have the digits of the least certain.
function costOf(topic) {
  const costs = data.ranked.map((one) => estimateOf(data.topics[one], "cost"));
  const digits = smallest(costs.filter(({ low, high }) => high > low).map(digitsOf));
  return { ...estimateOf(data.topics[topic], "cost"), digits: Number.isFinite(digits) ? digits : 0 };
}

const phraseChips = (topic, voice, phrases, group) =>
  html("div", { class: `chips ${SIDES[voice]}` }, phrases.map(({ phrase, count }) =>
    html("button", { class: "chip", dir: "auto", title: `${count} mentions with these words`,
      onclick: () => showReviews({ query: phrase, topic, voice, group }) },
    phrase, html("small", {}, whole(count)))));

function complaintCard(number, rank) {
  const topic = data.topics[number], rate = estimateOf(topic, "complaints");
  const cost = costOf(number);
  return html("div", { class: "card", "data-topic": number },
    html("h3", {}, html("span", { class: "rank" }, String(rank + 1)), topicTag(number),
      trendBadge(number, "complaints")),
    html("p", { class: "big" }, html("b", { class: "cost" }, rateText(rate)), " of reviews"),
    html("p", { class: "note" }, `${counted(rate.count, "review")}; likely ${rateInterval(rate)}.`,
      cost.value !== null &&
        [html("br"), `Costs ${valueText(cost)} in ${costName()}; likely ${intervalText(cost)}.`]),
    phraseChips(number, "complaints", topic.complaint_phrases),
    html("div", {}, quoteList("cost", topic.complaint_quotes.slice(0, 3))),
    html("button", { class: "link",
      onclick: () => showReviews({ topic: number, voice: "complaints" }) },
    "Read these complaints →"));
}

function drawComplaints() {
  const topics = topComplaints();
  caption("complaints", topics.length > 0 && "Top complaints", [
    "The topics that most reviews complain about. “Likely” is a 95% interval. ",
    data.regression && `A cost is how far the mean predicted ${costName()} would rise without ` +
      "those complaints. It describes the model, and is no promise of what curing them would do."]);
  fill(find("#cards"), topics.map(complaintCard));
}
