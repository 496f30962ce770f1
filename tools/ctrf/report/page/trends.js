// A small chart for each topic's complaints or praise over time, what is rising first.

const CHARTS_AT_FIRST = 8;
const CHART = { width: 280, height: 130, left: 36, right: 10, top: 8, bottom: 22 };
const trends = { all: false };

const trendOf = (topic, measure) =>
  data.topics[topic].trend ? estimateOf(data.topics[topic].trend, measure) : { differs: 0 };
const trending = (measure, direction) =>
  data.ranked.filter((topic) => trendOf(topic, measure).differs === direction);

// Red is bad news: more complaints, or less praise.
const newsOf = (measure, direction) => ((measure === "praise") === direction > 0 ? "earn" : "cost");

function trendBadge(topic, measure) {
  const { differs } = trendOf(topic, measure);
  return differs !== 0 && badge(newsOf(measure, differs), differs > 0 ? "↑ rising" : "↓ falling");
}

function trendChart(topic, measure) {
  const { width, height, left, right, top, bottom } = CHART, { periods } = data;
  // Shrinking every period would flatten the very trend that the chart is for.
  const rates = periods.map((one) => (one.thin ? briefEstimate : asCounted)(one[measure][topic]));
  // A period with a few reviews has a huge interval, which must not flatten the rest.
  const reach = largest(rates.map(({ value, high }, i) => (periods[i].thin ? 1.2 * value : high)));
  const step = roundStep(reach || 0.01, 4), most = Math.ceil(reach / step) * step || step;
  const x = (i) => left + (periods[i].offset / periods.at(-1).offset) * (width - left - right);
  const y = (rate) => height - bottom - Math.min(1, rate / most) * (height - bottom - top);
  const line = (field) => rates.map((rate, i) => [x(i), y(rate[field])]);
  const point = (rate, i) => svg("circle",
    { class: rate.differs ? "odd" : periods[i].thin ? "thin" : "", cx: x(i), cy: y(rate.value),
      r: rate.differs ? 4.5 : periods.length > 40 ? 1 : 2.5 },
    svg("title", {}, `${periods[i].name}: ${rateTitle(rate)}, of ` +
      counted(periods[i].reviews, "review")));
  return svg("svg", { class: `chart ${SIDES[measure]}`, viewBox: `0 0 ${width} ${height}`,
    role: "img", "aria-label": `${data.topics[topic].label}: ${measure} by ${data.period}` },
  range(Math.round(most / step) + 1).map((i) => [
    svg("line", { class: "grid", x1: left, x2: width - right, y1: y(i * step), y2: y(i * step) }),
    svg("text", { class: "end", x: left - 6, y: y(i * step) + 4 }, `${brief(100 * i * step)}%`)]),
  svg("text", { class: "start", x: left - 4, y: height - 4 }, periods[0].name),
  svg("text", { class: "end", x: width - right + 4, y: height - 4 }, periods.at(-1).name),
  svg("polygon", { points: [...line("high"), ...line("low").reverse()].join(" ") }),
  svg("polyline", { points: line("value").join(" ") }),
  rates.map(point));
}

function trendFigure(topic, measure) {
  const slope = scaled(trendOf(topic, measure), 100);
  // A slope adds up over the periods, so it is worth one more digit.
  slope.digits = digitsOf(slope) + 1;
  return html("figure", { "data-topic": topic },
    html("h3", {}, topicTag(topic), trendBadge(topic, measure)),
    html("p", { class: "note" }, slope.differs
      ? `${changeText(slope)} points a ${data.period}; likely ${intervalText(slope)}`
      : "No clear trend"),
    trendChart(topic, measure));
}

function drawCharts() {
  const measure = find("#trend-measure").value;
  const topics = [1, -1, 0].flatMap((direction) => trending(measure, direction));
  const shown = trends.all ? topics : topics.slice(0, CHARTS_AT_FIRST);
  fill(find("#charts"), shown.map((topic) => trendFigure(topic, measure)));
  find("#more-charts").hidden = shown.length === topics.length;
}

function drawTrends() {
  if (data.periods.length < 2) return caption("trends");
  caption("trends", "Trends", `The share of each ${data.period}'s reviews, with its 95% ` +
    `interval. “Rising” and “falling” are more than chance. A ringed ${data.period} differs from ` +
    `the rest. A hollow one has under ${data.thinReviews} reviews, and is drawn towards the mean.`);
  setChoices(find("#trend-measure"), MEASURE_CHOICES);
  find("#trend-measure").oninput = drawCharts;
  find("#more-charts").onclick = () => {
    trends.all = true;
    drawCharts();
  };
  drawCharts();
}
