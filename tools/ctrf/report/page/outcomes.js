// Topic shares by rating or class, and predictions against the truth.

const MOST_CLASSES = 24;

function levelLabel({ level }) {
  if (data.classes) return data.outputs[level]?.name ?? "(unknown to the model)";
  const { step } = outcomes();
  return step ? `${brief(level)}–${brief(level + step)}` : brief(level);
}

function commonestLevels() {
  const { levels } = outcomes();
  const kept = [...levels].sort((a, b) => b.reviews - a.reviews).slice(0, MOST_CLASSES);
  const note = kept.length < levels.length ? ` The ${kept.length} largest are shown.` : "";
  return [levels.filter((level) => kept.includes(level)), note];
}

function drawShares() {
  if (!outcomes()?.levels.length) return caption("shares");
  const [levels, note] = commonestLevels();
  const by = (outcomes().rated ? "" : "predicted ") + (data.classes ? "class" : outputName());
  caption("shares", `Topic shares by ${by}`, `How much of a review each topic takes up.${note}`);
  // In the order of the column that each topic leans to, so that the table reads as a diagonal.
  const rows = range(data.K).map((topic) => levels.map(({ shares }) => shares[topic]));
  const leaning = rows.map((row) => row.indexOf(largest(row)));
  const topics = [...data.ranked].sort((a, b) => leaning[a] - leaning[b]);
  const least = smallest(rows.flat()), most = largest(rows.flat());
  const share = (row, column) => rows[topics[row]][column];
  fill(find("#shares .figure"), heatTable(topics.map(topicTag), levels.map(levelLabel),
    share, (row, column) => (share(row, column) - least) / (most - least)));
  find(".pair").classList.toggle("stacked", levels.length > 10);
}

const PLOT = { width: 560, height: 500, left: 52, right: 12, top: 10, bottom: 44 };

// A step of 1, 2 or 5 times a power of ten that cuts `span` into at most `count` parts.
function roundStep(span, count) {
  const power = 10 ** Math.floor(Math.log10((span || 1) / count));
  return power * [1, 2, 5, 10].find((factor) => (span || 1) / (factor * power) <= count * 1.0001);
}

function ticks(low, high, count) {
  const step = roundStep(high - low, count), first = Math.ceil(low / step);
  return range(Math.floor(high / step) - first + 1).map((i) => (first + i) * step);
}

// Axes over the given ranges; `marks(x, y)` draws on them. A tick is a value and its label.
function plot(across, up, marks) {
  const { width, height, left, right, top, bottom } = PLOT;
  const scale = (axis, from, to) => (value) =>
    from + ((value - axis.low) / (axis.high - axis.low)) * (to - from);
  const x = scale(across, left, width - right), y = scale(up, height - bottom, top);
  const ticksOf = (axis) => axis.ticks ?? ticks(axis.low, axis.high, 8).map((v) => [v, brief(v)]);
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img",
    "aria-label": `${up.title} against ${across.title}` },
    ticksOf(up).map(([value, label]) => [
      svg("line", { class: "grid", x1: left, x2: width - right, y1: y(value), y2: y(value) }),
      svg("text", { class: "end", x: left - 8, y: y(value) + 4 }, label)]),
    ticksOf(across).map(([value, label]) =>
      svg("text", { x: x(value), y: height - bottom + 18 }, label)),
    svg("text", { x: (left + width - right) / 2, y: height - 6 }, across.title),
    svg("text", { transform: `translate(12 ${(top + height - bottom) / 2}) rotate(-90)` },
      up.title),
    marks(x, y));
}

const middleOf = ({ level }) => level + outcomes().step / 2;

// One level's predictions: their spread as a mirrored histogram, their middle half and median.
function violin(level, halfWidth, x, y) {
  const { lowest, highest } = outcomes(), { predictions, quartiles: [low, median, high] } = level;
  const centre = x(middleOf(level)), tallest = largest(predictions);
  const height = (bin) => y(lowest + ((bin + 0.5) / predictions.length) * (highest - lowest));
  const edge = (side) => predictions.map((share, bin) =>
    [centre + (side * halfWidth * share) / tallest, height(bin)]);
  return svg("g", {},
    svg("title", {}, `${levelLabel(level)}: ${counted(level.reviews, "review")}, ` +
      `median prediction ${fixed(median, ratingDigits())}`),
    svg("polygon", { class: "mass", points: [...edge(1), ...edge(-1).reverse()].join(" ") }),
    svg("line", { class: "middle", x1: centre, x2: centre, y1: y(low), y2: y(high) }),
    svg("circle", { class: "middle", cx: centre, cy: y(median), r: 4 }));
}

function predictedAgainstTrue() {
  const { levels, lowest, highest } = outcomes(), values = levels.map(middleOf);
  const gap = values.length > 1 ? smallest(values.slice(1).map((v, i) => v - values[i])) : 1;
  const across = { low: values[0] - gap / 2, high: values.at(-1) + gap / 2,
    title: `True ${outputName()}`, ticks: levels.map((one) => [middleOf(one), levelLabel(one)]) };
  const up = { low: Math.min(across.low, lowest), high: Math.max(across.high, highest),
    title: `Predicted ${outputName()}` };
  return plot(across, up, (x, y) => [
    svg("line", { class: "ideal", x1: x(across.low), y1: y(across.low),
      x2: x(across.high), y2: y(across.high) }),
    levels.map((level) => violin(level, Math.min(60, 0.42 * (x(gap) - x(0))), x, y))]);
}

function confusion(levels) {
  const listed = levels.map(({ level }) => level).filter((level) => level < data.outputs.length);
  const columns = [...new Set([...listed, ...range(data.outputs.length)])].slice(0, MOST_CLASSES);
  const share = (row, column) => levels[row].predictions[columns[column]];
  return heatTable(levels.map(levelLabel), columns.map((level) => levelLabel({ level })),
    share, share);
}

function levelSizes(levels) {
  const most = largest(levels.map(({ reviews }) => reviews));
  return html("table", {}, levels.map((level) => html("tr", {}, html("td", {}, levelLabel(level)),
    html("td", { class: "long" },
      bar("share", { value: level.reviews }, most, whole(level.reviews))))));
}

// A model that was fitted to this file flatters itself on it, so the held-out score comes first.
function scores() {
  const { heldout } = data.outputs[view.output], { error } = outcomes();
  const scale = data.logResponse === "true" ? " (on the log scale)" : "";
  return [
    heldout !== null && "On reviews held out in training, " + (data.classes
      ? `${percent(heldout, 1)} were right. ` : `R² was ${fixed(heldout, 2)}${scale}. `),
    error === null ? "This file has nothing to check the predictions against. "
      : data.classes ? `On this file, ${percent(1 - error, 1)} are right. `
      : `On this file, the mean error is ${fixed(error, ratingDigits())}. `,
  ];
}

function drawAccuracy() {
  if (!outcomes()?.levels.length) return caption("accuracy");
  const show = (heading, note, figure) => {
    caption("accuracy", heading, [scores(), note]);
    fill(find("#accuracy .figure"), figure);
  };
  const [levels, note] = commonestLevels();
  if (!outcomes().rated)
    show(`Predicted ${data.classes ? "classes" : outputName()}`, note, levelSizes(levels));
  else if (data.classes)
    show("Predicted against true class",
      `Each row is a true class, and shows where its reviews were put.${note}`, confusion(levels));
  else show(`Predicted against true ${outputName()}`,
    "Shown are their spread, middle half and median. The dashes are a perfect match.",
    predictedAgainstTrue());
}
