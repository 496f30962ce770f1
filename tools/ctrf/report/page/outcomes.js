// Topic shares by rating or class, and predictions against the truth.

const MOST_CLASSES = 24;

function commonestLevels() {
  const bySize = [...view.levels].sort((a, b) => b.rows.length - a.rows.length);
  const kept = bySize.slice(0, MOST_CLASSES);
  const note = kept.length < view.levels.length ? ` The ${kept.length} largest are shown.` : "";
  return [view.levels.filter((level) => kept.includes(level)), note];
}

function drawShares() {
  if (!view.levels.length) return caption("shares");
  const [levels, note] = commonestLevels();
  const by = (view.rated.length ? "" : "predicted ") + (data.classes ? "class" : outputName());
  caption("shares", `Topic shares by ${by}`,
    `How much of a review each topic takes up. Each column adds up to 100%.${note}`);
  const shares = levels.map((level) => profile(level.rows).shares);
  // In the order of the column that each topic leans to, so that the table reads as a diagonal.
  const across = (topic) => shares.map((column) => column[topic]);
  const leaning = range(data.K).map(across).map((row) =>
    data.classes ? row.indexOf(largest(row))
      : row.reduce((sum, share, i) => sum + share * i, 0) / row.reduce((a, b) => a + b));
  const topics = range(data.K).sort((a, b) => leaning[a] - leaning[b]);
  const least = smallest(shares.flat()), most = largest(shares.flat());
  const share = (row, column) => shares[column][topics[row]];
  fill(find("#shares .figure"), heatTable(topics.map(topicTag), levels.map(({ label }) => label),
    share, (row, column) => (share(row, column) - least) / (most - least)));
  find(".pair").classList.toggle("stacked", levels.length > 8);
}

const PLOT = { width: 560, height: 500, left: 52, right: 12, top: 10, bottom: 44 };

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

// Equal bins from the least value to the greatest.
function histogram(values, count) {
  const low = smallest(values), step = (largest(values) - low) / count || 1e-3;
  const bins = range(count).map((i) => ({ from: low + i * step, to: low + (i + 1) * step, n: 0 }));
  for (const value of values) bins[Math.min(count - 1, Math.floor((value - low) / step))].n++;
  return bins;
}

// One level's predictions: their spread as a mirrored histogram, their middle half and median.
function violin(level, halfWidth, x, y) {
  const values = Float32Array.from(level.rows, predictionOf).sort();
  const bins = histogram(values, Math.min(28, Math.ceil(Math.sqrt(values.length))));
  const smooth = bins.map(({ n }, i) => 2 * n + (bins[i - 1]?.n ?? n) + (bins[i + 1]?.n ?? n));
  const tallest = largest(smooth), centre = x(level.value);
  const edge = (side) => bins.map(({ from, to }, i) =>
    [centre + side * (0.5 + (halfWidth * smooth[i]) / tallest), y((from + to) / 2)]);
  const outline = [[centre, y(values[0])], ...edge(1), [centre, y(values.at(-1))],
    ...edge(-1).reverse()];
  const [low, median, high] = [0.25, 0.5, 0.75].map((q) => values[Math.floor(q * values.length)]);
  return svg("g", {},
    svg("title", {}, `${level.label}: ${counted(values.length, "review")}, ` +
      `median prediction ${fixed(median, view.digits)}`),
    svg("polygon", { class: "mass", points: outline.join(" ") }),
    svg("line", { class: "middle", x1: centre, x2: centre, y1: y(low), y2: y(high) }),
    svg("circle", { class: "middle", cx: centre, cy: y(median), r: 4 }));
}

function predictedAgainstTrue() {
  const values = view.levels.map(({ value }) => value);
  const gap = values.length > 1 ? smallest(values.slice(1).map((v, i) => v - values[i])) : 1;
  const predictions = view.rated.map(predictionOf);
  const across = { low: values[0] - gap / 2, high: values.at(-1) + gap / 2,
    title: `True ${outputName()}`, ticks: view.levels.map(({ value, label }) => [value, label]) };
  const up = { low: Math.min(across.low, smallest(predictions)),
    high: Math.max(across.high, largest(predictions)), title: `Predicted ${outputName()}` };
  return plot(across, up, (x, y) => [
    svg("line", { class: "ideal", x1: x(across.low), y1: y(across.low),
      x2: x(across.high), y2: y(across.high) }),
    view.levels.map((level) => violin(level, Math.min(60, 0.42 * (x(gap) - x(0))), x, y))]);
}

function predictedAlone() {
  const bins = histogram(data.scored.map(predictionOf), 24);
  const across = { low: bins[0].from, high: bins.at(-1).to, title: `Predicted ${outputName()}` };
  const up = { low: 0, high: largest(bins.map(({ n }) => n)), title: "Reviews" };
  return plot(across, up, (x, y) => bins.map(({ from, to, n }) => svg("rect",
    { class: "mass", x: x(from) + 1, width: x(to) - x(from) - 2, y: y(n), height: y(0) - y(n) })));
}

function confusion(levels) {
  const counts = levels.map((level) => new Map(groupRows(level.rows, predictedClassOf)));
  const known = new Set(data.outputs.map(({ name }) => name));
  const labels = levels.map(({ label }) => label);
  const others = [...known].filter((name) => !labels.includes(name));
  const columns = [...labels.filter((label) => known.has(label)), ...others].slice(0, MOST_CLASSES);
  const share = (row, column) =>
    (counts[row].get(columns[column])?.length ?? 0) / levels[row].rows.length;
  return heatTable(labels, columns, share, share);
}

function classSizes(levels) {
  const most = largest(levels.map(({ rows }) => rows.length));
  return html("table", {}, levels.map(({ label, rows }) => html("tr", {}, html("td", {}, label),
    html("td", { class: "long" }, bar("", rows.length / most, whole(rows.length))))));
}

function drawAccuracy() {
  if (!view.levels.length) return caption("accuracy");
  const show = (heading, note, figure) => {
    caption("accuracy", heading, note);
    fill(find("#accuracy .figure"), figure);
  };
  const [levels, note] = commonestLevels();
  const unrated = "The file has nothing to check the predictions against.";
  if (data.classes && view.rated.length)
    show("Predicted against true class",
      `Each row is a true class, and shows where its reviews were put.${note}`, confusion(levels));
  else if (data.classes) show("Predicted classes", unrated + note, classSizes(levels));
  else if (view.rated.length)
    show(`Predicted against true ${outputName()}`,
      "Their spread, middle half and median. The dashes are a perfect match.",
      predictedAgainstTrue());
  else show(`Predicted ${outputName()}`, unrated, predictedAlone());
}
