// Figures over sets of rows, for the output on show.

const mean = (rows, valueOf) => rows.reduce((sum, row) => sum + valueOf(row), 0) / rows.length;

// For each topic its mean share and net effect, and the negative and positive parts of that.
function profile(rows) {
  const [shares, costs, earnings] = range(3).map(() => new Array(data.K).fill(0));
  const { numbers, K, width, supervised } = data, weight = 1 / rows.length;
  for (const row of rows) {
    const sharesAt = row * width + 1, effectsAt = outputAt(row) + 2;
    for (let topic = 0; topic < K; topic++) {
      shares[topic] += weight * numbers[sharesAt + topic];
      const effect = supervised ? weight * numbers[effectsAt + topic] : 0;
      if (effect < 0) costs[topic] += effect;
      else earnings[topic] += effect;
    }
  }
  return { shares, costs, earnings, effects: costs.map((cost, topic) => cost + earnings[topic]) };
}

function groupRows(rows, keyOf) {
  const groups = new Map();
  for (const row of rows) {
    const key = keyOf(row);
    if (groups.has(key)) groups.get(key).push(row);
    else groups.set(key, [row]);
  }
  return [...groups];
}

// A step of 1, 2 or 5 times a power of ten that cuts `span` into at most `count` parts.
function roundStep(span, count) {
  const power = 10 ** Math.floor(Math.log10((span || 1) / count));
  return power * [1, 2, 5, 10].find((factor) => (span || 1) / (factor * power) <= count * 1.0001);
}

const MOST_LEVELS = 11;

// Rows by value: one level for each value of a short scale, or else for each round interval.
function numericLevels(rows, valueOf) {
  const values = rows.map(valueOf);
  const top = largest(values);
  const exact = new Set(values).size <= MOST_LEVELS && valueOf === ratingOf;
  const step = roundStep(top - smallest(values), 8);
  const bin = (row) =>
    Math.min(Math.floor(valueOf(row) / step + 1e-4), Math.ceil(top / step - 1e-4) - 1);
  return groupRows(rows, exact ? valueOf : bin).sort(([a], [b]) => a - b).map(([key, members]) => ({
    label: exact ? brief(key) : `${brief(key * step)}–${brief((key + 1) * step)}`,
    value: exact ? key : (key + 0.5) * step,
    rows: members,
  }));
}

const classLevels = (rows, nameOf) =>
  groupRows(rows, nameOf).map(([label, members]) => ({ label, rows: members }))
    .sort((a, b) => a.label.localeCompare(b.label, "en", { numeric: true }));

// R², on the scale that the model was fitted on.
function explainedVariance(rows) {
  const scale = data.logResponse === "true" ? Math.log : (value) => value;
  const centre = mean(rows, (row) => scale(ratingOf(row)));
  const error = mean(rows, (row) => (scale(ratingOf(row)) - scale(predictionOf(row))) ** 2);
  return 1 - error / mean(rows, (row) => (scale(ratingOf(row)) - centre) ** 2);
}

// Recomputes what several sections share, when the output on show changes.
function analyse() {
  const { scored } = data;
  view.rated = scored.filter(hasTruth);
  // A class is explained by the reviews that were put in it.
  view.rows = data.classes ? scored.filter((row) => predictionOf(row) === view.output) : scored;
  view.profile = profile(view.rows);
  const known = view.rated.length > 0, rows = known ? view.rated : scored;
  view.levels = data.regression ? numericLevels(rows, known ? ratingOf : predictionOf)
    : data.classes ? classLevels(rows, known ? classOf : predictedClassOf) : [];
  // Two decimals suit stars; a scale of 0 to 1 needs more, and one of 0 to 100 fewer.
  const predictions = data.regression ? scored.map(predictionOf) : [];
  const span = largest(predictions) - smallest(predictions);
  view.digits = span > 0 ? Math.min(8, Math.max(0, Math.round(2.6 - Math.log10(span)))) : 2;
}
