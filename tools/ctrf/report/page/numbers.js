// Writing numbers. An estimate is {value, low, high, differs}, and is rounded to its interval.

const whole = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
const brief = (value) => String(Number(value.toPrecision(6)));
const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

function fixed(value, digits) {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value).toFixed(digits);
  return value < 0 && Number(size) > 0 ? `−${size}` : size;
}

const signed = (value, digits) =>
  (Number(value.toFixed(digits)) > 0 ? "+" : "") + fixed(value, digits);

// Two decimals suit stars; a scale of 0 to 1 needs more, and one of 0 to 100 fewer.
function ratingDigits(output = view.output) {
  const { lowest, highest } = data.outcomes[data.classes ? 0 : output];
  return data.regression && highest > lowest
    ? clamp(Math.round(2.6 - Math.log10(highest - lowest)), 0, 8) : 2;
}

function estimateOf(figures, measure) {
  const [low, high] = figures[`${measure}_interval`];
  return { value: figures[measure], low, high, count: figures[`${measure}_count`],
    differs: figures[`${measure}_differs`] };
}

const briefEstimate = ([value, low, high, differs]) => ({ value, low, high, differs });
const asCounted = (figures) => ({ ...briefEstimate(figures), value: figures[4] });
const scaled = (estimate, scale) => ({ ...estimate, value: scale * estimate.value,
  low: Math.min(scale * estimate.low, scale * estimate.high),
  high: Math.max(scale * estimate.low, scale * estimate.high) });

// The last digit shown is the first of the interval's width.
const digitsOf = ({ low, high, digits }) =>
  digits ?? (high > low ? clamp(-Math.floor(Math.log10(high - low)), 0, 8) : 0);
const valueText = (estimate) => fixed(estimate.value, digitsOf(estimate));
const changeText = (estimate) => signed(estimate.value, digitsOf(estimate));
const intervalText = (estimate) =>
  `${fixed(estimate.low, digitsOf(estimate))} to ${fixed(estimate.high, digitsOf(estimate))}`;

// However many reviews there are, the model's misreadings leave a rate good to two digits at most.
function inPercent(rate) {
  const estimate = scaled(rate, 100);
  return { ...estimate, digits: Math.min(digitsOf(estimate), estimate.value < 9.95 ? 1 : 0) };
}

const rateText = (rate) => `${valueText(inPercent(rate))}%`;
const rateInterval = (rate) => `${intervalText(inPercent(rate))}%`;
const rateTitle = (rate) => `${rateText(rate)}, likely ${rateInterval(rate)}` +
  (rate.count === undefined ? "" : `: ${counted(rate.count, "review")}`);
