// Reads the blocks that reviews.c and overview.c write. A review is known by its row number.

const data = {};
const view = { output: 0 };  // the response or class on show

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const blocksOf = (kind) => [...document.querySelectorAll(`script.${kind}`)];

function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

async function unpack(block) {
  const inflater = new DecompressionStream("deflate");
  const writer = inflater.writable.getWriter();
  writer.write(fromBase64(block.textContent));
  writer.close();
  return new Uint8Array(await new Response(inflater.readable).arrayBuffer());
}

const splitTexts = (text) => text.split("\0").slice(0, -1);

// The blocks of texts and marks, once the browser has read that far.
const wholeFile = new Promise((resolve, reject) => addEventListener("DOMContentLoaded", () => {
  if (find("#end")) resolve({ texts: blocksOf("texts"), marks: blocksOf("marks") });
  else reject(new Error("the file is cut short"));
}));

async function loadData() {
  const [overview, numbers, labels] =
    await Promise.all(["overview", "numbers", "labels"].flatMap(blocksOf).map(unpack));
  Object.assign(data, JSON.parse(decoder.decode(overview)));
  data.regression = data.task === "regression";
  data.classes = data.task === "classes";
  data.supervised = data.regression || data.classes;
  data.K = data.about.length;
  data.explained = data.outcomes.length;
  data.width = 1 + 2 * data.K + data.explained * (OUTCOME_FIELDS + data.K);
  // Hidden topics are left out of `ranked`, and have no figures.
  data.topics = data.about.map((about, number) => ({
    ...about,
    ...data.topics.find(({ topic }) => topic === number),
    label: about.name || about.words.slice(0, 3).join(", ") || `topic ${number}`,
  }));
  data.topics.forEach((topic, number) => (topic.title = `Topic ${number}: ${topic.label}`));
  data.numbers = new Float32Array(numbers.buffer);
  data.labels = splitTexts(decoder.decode(labels));
}

const OUTCOME_FIELDS = 3, LABELS = 4;
const VOICES = { mentions: 1, complaints: 2, praise: 4 };

const slot = () => (data.classes ? 0 : view.output);
const outputAt = (row) => row * data.width + 1 + 2 * data.K + slot() * (OUTCOME_FIELDS + data.K);
const knownWords = (row) => data.numbers[row * data.width];
const shareOf = (row, topic) => data.numbers[row * data.width + 1 + topic];
const voices = (row, topic, voice) =>
  (data.numbers[row * data.width + 1 + data.K + topic] & VOICES[voice]) > 0;
const effectOf = (row, topic) => data.numbers[outputAt(row) + OUTCOME_FIELDS + topic];
// Of classes, these two are numbers.
const ratingOf = (row) => data.numbers[outputAt(row)];
const predictionOf = (row) => data.numbers[outputAt(row) + 1];
const probabilityOf = (row) => data.numbers[outputAt(row) + 2];
const predictedClassOf = (row) => data.outputs[predictionOf(row)].name;
const idOf = (row) => data.labels[LABELS * row];
const groupOf = (row) => data.labels[LABELS * row + 1];
const classOf = (row) => data.labels[LABELS * row + 2];
const timeOf = (row) => data.labels[LABELS * row + 3];
const outputName = () => data.outputs[view.output].name;
const outcomes = () => data.outcomes[slot()];
const hasTruth = (row) => data.supervised && !Number.isNaN(ratingOf(row));

const fold = (text) => text.toLowerCase().normalize().replaceAll("’", "'");

// Every review's text, folded for searching. A block at a time, which leaves the page responsive.
function searchableTexts() {
  return data.searchable ??= (async () => {
    const texts = [];
    for (const block of (await wholeFile).texts)
      texts.push(...splitTexts(decoder.decode(await unpack(block))).map(fold));
    return texts;
  })();
}

// The lists of marks of a block's review number `index`: its mentions, then its words for each
// explained output. Their places are byte offsets.
function readMarks(bytes, index) {
  let at = 0;
  const next = () => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      value |= (bytes[at] & 127) << shift;
      if (!(bytes[at++] & 128)) return value;
    }
  };
  const LEVELS = 15;
  const list = () => {
    const marks = [];
    for (let topic, end = 0; (topic = next());) {
      const start = end + next();
      end = start + next();
      marks.push({ topic: topic - 1, start, end, level: next() / LEVELS - 1 });
    }
    return marks;
  };
  let lists;
  for (let i = 0; i <= index; i++) lists = range(1 + data.explained).map(list);
  return lists;
}

// A review's text, with its mentions and telling words as places in that string.
async function loadReview(row) {
  const block = Math.floor(row / data.perBlock), index = row % data.perBlock;
  const file = await wholeFile;
  const [texts, marks] = await Promise.all([file.texts[block], file.marks[block]].map(unpack));
  let first = 0;
  for (let i = 0; i < index; i++) first = texts.indexOf(0, first) + 1;
  const bytes = texts.subarray(first, texts.indexOf(0, first));
  // UTF-16 has one unit for each leading byte of UTF-8, and two past U+FFFF.
  const units = new Uint32Array(bytes.length + 1);
  bytes.forEach((byte, i) => (units[i + 1] = units[i] + (byte >> 6 !== 2) + (byte >= 0xf0)));
  const place = (mark) => ({ ...mark, start: units[mark.start], end: units[mark.end] });
  const [mentions, ...words] = readMarks(marks, index).map((list) => list.map(place));
  return { row, text: decoder.decode(bytes), mentions, words: words[slot()] ?? [] };
}
