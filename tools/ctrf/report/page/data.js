// Reads the blocks that reviews.c and summary.c write. A review is known by its row number.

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
  const [summary, numbers, labels] =
    await Promise.all(["summary", "numbers", "labels"].flatMap(blocksOf).map(unpack));
  Object.assign(data, JSON.parse(decoder.decode(summary)));
  data.regression = data.task === "regression";
  data.classes = data.task === "classes";
  data.supervised = data.regression || data.classes;
  data.K = data.topics.length;
  data.explained = data.classes ? 1 : data.outputs.length;
  data.width = 1 + data.K + data.explained * (2 + data.K);
  data.topics.forEach((topic, number) => {
    topic.label = topic.name || topic.distinctive.words.slice(0, 3).join(", ") || `topic ${number}`;
    topic.title = `Topic ${number}: ${topic.label}`;
  });

  data.numbers = new Float32Array(numbers.buffer);
  data.labels = splitTexts(decoder.decode(labels));
  // Of a review without a known word the model says nothing, so it stays out of every figure.
  data.scored = range(data.count).filter((row) => knownWords(row) > 0);
}

const slot = () => (data.classes ? 0 : view.output);
const outputAt = (row) => row * data.width + 1 + data.K + slot() * (2 + data.K);
const knownWords = (row) => data.numbers[row * data.width];
const shareOf = (row, topic) => data.numbers[row * data.width + 1 + topic];
const effectOf = (row, topic) => data.numbers[outputAt(row) + 2 + topic];
const ratingOf = (row) => data.numbers[outputAt(row)];
const predictionOf = (row) => data.numbers[outputAt(row) + 1];
const probabilityOf = ratingOf;  // of the predicted class, whose number is the prediction
const predictedClassOf = (row) => data.outputs[predictionOf(row)].name;
const idOf = (row) => data.labels[3 * row];
const groupOf = (row) => data.labels[3 * row + 1];
const classOf = (row) => data.labels[3 * row + 2];
const outputName = () => data.outputs[view.output].name;
const hasTruth = (row) =>
  data.regression ? !Number.isNaN(ratingOf(row)) : data.classes && classOf(row) !== "";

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

// The lists of marks of a block's review number `index`: its sentences, then its words for each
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
  const list = (words) => {
    const marks = [];
    for (let topic, end = 0; (topic = next());) {
      const start = end + next();
      end = start + next();
      marks.push({ topic: topic - 1, start, end, level: words ? next() / LEVELS - 1 : 0 });
    }
    return marks;
  };
  let lists;
  for (let i = 0; i <= index; i++) lists = range(1 + data.explained).map(list);
  return lists;
}

// A review's text, with its sentences and telling words as places in that string.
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
  const [sentences, ...words] = readMarks(marks, index).map((list) => list.map(place));
  return { row, text: decoder.decode(bytes), sentences, words: words[slot()] ?? [] };
}
