// Searching, filtering and ordering the reviews. Only those on show are ever unpacked in full.

const REVIEWS_PER_PAGE = 10;
const listing = { group: undefined, turn: 0 };

const chosen = (id) => (find(id).value === "" ? undefined : Number(find(id).value));

const searchTerms = () =>
  [...fold(find("#search").value).matchAll(/["“]([^"”]+)["”]?|[^\s"“”]+/g)]
    .map((match) => match[1] ?? match[0]);

// For each order, its name and a key that is lowest for the first review.
function orders(topic) {
  const all = topic === undefined;
  const effect = all ? predictionOf : (row) => effectOf(row, topic);
  const choices = { file: ["In the file's order"] };
  if (!all) choices.share = ["Most about the topic", (row) => -shareOf(row, topic)];
  if (data.regression) {
    choices.worst = [all ? "Lowest prediction first" : "Where it costs most", effect];
    choices.best = [all ? "Highest prediction first" : "Where it earns most",
      (row) => -effect(row)];
  }
  if (data.classes) choices.unsure = ["Least certain first", probabilityOf];
  if (outcomes()?.rated) {
    const miss = data.regression ? (row) => Math.abs(ratingOf(row) - predictionOf(row))
      : (row) => (ratingOf(row) === predictionOf(row) ? -1 : 1) * probabilityOf(row);
    choices.miss = ["Largest errors first", (row) => (hasTruth(row) ? -miss(row) : 2)];
  }
  return choices;
}

function offerOrders() {
  const choices = orders(chosen("#topic-filter"));
  setChoices(find("#order"), Object.entries(choices).map(([value, [name]]) => [value, name]));
  return choices;
}

function inLevel(row, { least, most }) {
  const value = outcomes().rated ? ratingOf(row) : predictionOf(row);
  return value >= Math.fround(least) && value <= Math.fround(most);
}

function matchingRows(terms, texts, topic) {
  const level = outcomes()?.levels[chosen("#outcome-filter")];
  const voice = find("#voice-filter").value;
  const topics = topic === undefined ? data.ranked : [topic];
  const holds = (row) => (term) => texts[row].includes(term) || fold(idOf(row)) === term;
  return range(data.count).filter((row) =>
    (!level || inLevel(row, level)) &&
    (listing.group === undefined || groupOf(row) === listing.group) &&
    ((topic === undefined && !voice) ||
      topics.some((one) => voices(row, one, voice || "mentions"))) &&
    terms.every(holds(row)));
}

// Appends the next page, unless a newer search has begun meanwhile.
async function extendList(turn) {
  const { rows, terms, topic, shown } = listing;
  listing.shown += REVIEWS_PER_PAGE;
  find("#more-reviews").disabled = true;
  const reviews = await Promise.all(rows.slice(shown, listing.shown).map(loadReview));
  if (turn !== listing.turn) return;
  if (shown === 0) fill(find("#list"));
  find("#list").append(...reviews.map((review) => reviewCard(review, terms, topic)));
  Object.assign(find("#more-reviews"), { hidden: listing.shown >= rows.length, disabled: false });
  fill(find("#found"), rows.length === data.count ? counted(rows.length, "review")
    : `${whole(rows.length)} of ${counted(data.count, "review")}`);
  find("#list").ariaBusy = "false";
}

async function updateList() {
  const turn = ++listing.turn;
  find("#list").ariaBusy = "true";
  find("#more-reviews").disabled = true;
  const terms = searchTerms(), topic = chosen("#topic-filter");
  const [, keyOf] = offerOrders()[find("#order").value];
  find("#group-filter").hidden = listing.group === undefined;
  fill(find("#group-filter"), `${data.groupColumn}: ${listing.group ?? ""} ✕`);
  if (terms.length) fill(find("#found"), "Searching…");
  const texts = terms.length ? await searchableTexts() : [];
  if (turn !== listing.turn) return;
  const rows = matchingRows(terms, texts, topic);
  if (keyOf) {
    const keys = new Float64Array(data.count);
    for (const row of rows) keys[row] = keyOf(row);
    rows.sort((a, b) => keys[a] - keys[b]);
  }
  Object.assign(listing, { rows, terms, topic, shown: 0 });
  await extendList(turn);
}

// Jumps to the reviews that another section points to. `voice` is "complaints" or "praise".
function showReviews({ query = "", topic = "", group, voice = "" }) {
  find("#search").value = query;
  find("#topic-filter").value = topic;
  find("#voice-filter").value = voice;
  find("#outcome-filter").value = "";
  listing.group = group;
  const choices = offerOrders();
  const leaning = { complaints: "worst", praise: "best" }[voice];
  find("#order").value = !choices.share ? "file" : leaning in choices ? leaning : "share";
  updateList().then(() => find("#reviews").scrollIntoView());
}

function drawReviews() {
  const topics = data.ranked.map((topic) => [topic, data.topics[topic].label]);
  setChoices(find("#topic-filter"), [["", "Any topic"], ...topics]);
  setChoices(find("#voice-filter"), [["", "Any opinion"], ...MEASURE_CHOICES]);
  const prefix = !outcomes()?.rated ? "Predicted " : data.regression ? "Rated " : "";
  const levels = (outcomes()?.levels ?? []).map((level, i) => [i, prefix + levelLabel(level)]);
  find("#outcome-filter").value = "";
  setChoices(find("#outcome-filter"), [["", data.classes ? "Any class" : "Any rating"], ...levels]);
  fill(find("#legend"),
    data.supervised && ["Words that ", wordMark(0.7, undefined, "raise"), " or ",
      wordMark(-0.7, undefined, "lower"), " the prediction. "],
    "Underlines show each mention's topic.");

  for (const id of ["#search", "#topic-filter", "#voice-filter", "#outcome-filter", "#order"])
    find(id).oninput = updateList;
  find("#more-reviews").onclick = () => extendList(listing.turn);
  find("#group-filter").onclick = () => {
    listing.group = undefined;
    updateList();
  };
  return updateList();
}
