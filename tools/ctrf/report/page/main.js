// The heading, and the order in which the page is drawn.

const TRENDS_NAMED = 3;

function trendSentence(direction, word) {
  const topics = trending("complaints", direction), more = topics.length - TRENDS_NAMED;
  return topics.length > 0 && [" Complaints about ", topicNames(topics.slice(0, TRENDS_NAMED)),
    ` are ${word}`, more > 0 && `, as are those about ${counted(more, "more topic")}`, "."];
}

function lead() {
  const [first, second] = topComplaints().map((topic) =>
    ({ name: data.topics[topic].label, rate: estimateOf(data.topics[topic], "complaints") }));
  if (!first) return "No review complains about any topic.";
  const name = (topic) => html("b", { class: "cost" }, topic.name);
  // Where their intervals overlap, either may truly be first.
  const close = second && second.rate.high > first.rate.low;
  return [
    close ? ["The top complaints are ", name(first), ` (${rateText(first.rate)} of reviews) and `,
      name(second), ` (${rateText(second.rate)}).`]
      : ["The top complaint is ", name(first), `, in ${rateText(first.rate)} of reviews.`],
    data.periods.length > 1 && (trendSentence(1, "rising") ||
      [" No complaint is clearly rising.", trendSentence(-1, "falling")]),
  ];
}

function figures() {
  const { periods, groups } = data, outcome = data.regression && outcomes();
  return [
    [whole(data.count), data.count === 1 ? "review" : "reviews"],
    outcome && [fixed(outcome.mean, ratingDigits()),
      `mean ${outcome.rated ? "" : "predicted "}${outputName()}`],
    [whole(data.ranked.length), "topics"],
    groups.length > 0 && [whole(groups.length), `groups by ${data.groupColumn}`],
    periods.length > 1 && [`${periods[0].name} to ${periods.at(-1).name}`, `by ${data.period}`],
  ].filter(Boolean).map(([value, label]) => html("div", {}, html("b", {}, value), label));
}

// What changes with the response or class on show.
function drawOutput() {
  fill(find("#figures"), figures());
  drawTopics();
  drawShares();
  drawAccuracy();
  return drawReviews();
}

function drawFrame() {
  document.body.style.setProperty("--topics", data.ranked.length);
  document.title = data.title;
  fill(find("#title"), data.title);
  fill(find("#lead"), lead());
  const warning = [data.warning, data.reviews < data.thinReviews &&
    " With so few reviews, every figure here is rough."].filter(Boolean);
  fill(find("#warning"), warning).hidden = !warning.length;
  fill(find("footer"), "Complaints and praise are found by a model, which misreads some " +
    `sentences; the intervals do not allow for that. Made by ctrf ${data.version}.`);
  drawComplaints();
  drawTrends();
  drawSides();
  drawGroups();
  setChoices(find("#output"), data.outputs.map(({ name }, output) => [output, name]));
  find("#output").value = view.output = data.costOutput;
  find("#output-choice").hidden = data.outputs.length < 2;
  fill(find("#output-choice span"), data.classes ? "Class" : "Response");
  find("#output").oninput = () => {
    view.output = chosen("#output");
    drawOutput();
  };
}

function showFailure(error) {
  data.failed = find("main").hidden = true;
  fill(find("#status"), `This report cannot be shown: ${error.message}.`).hidden = false;
}

wholeFile.catch(showFailure);

// The page calls this as soon as it has the numbers.
async function showReport() {
  try {
    await loadData();
    if (data.failed) return;
    drawFrame();
    const listed = drawOutput();
    find("main").hidden = false;
    find("#status").hidden = true;
    await listed;
    await searchableTexts();
  } catch (error) {
    showFailure(error);
  }
}
