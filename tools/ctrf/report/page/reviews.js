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
  if (view.rated.length) {
    const miss = data.regression ? (row) => Math.abs(ratingOf(row) - predictionOf(row))
      : (row) => (classOf(row) === predictedClassOf(row) ? -1 : 1) * probabilityOf(row);
    choices.miss = ["Largest errors first", (row) => (hasTruth(row) ? -miss(row) : 2)];
  }
  return choices;
}

function offerOrders() {
  const choices = orders(chosen("#topic-filter"));
  setChoices(find("#order"), Object.entries(choices).map(([value, [name]]) => [value, name]));
  return choices;
}

function matchingRows(terms, texts, topic) {
  const level = view.levels[chosen("#outcome-filter")];
  // A review is about a topic if that has half as much again as an even share.
  const leastShare = Math.min(0.5, 1.5 / data.K);
  const mentions = (row) => (term) => texts[row].includes(term) || fold(idOf(row)) === term;
  return (level?.rows ?? range(data.count)).filter((row) =>
    (listing.group === undefined || groupOf(row) === listing.group) &&
    (topic === undefined || (knownWords(row) > 0 && shareOf(row, topic) >= leastShare)) &&
    terms.every(mentions(row)));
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
  fill(find("#group-filter"), `${data.groupColumn}: ${groupLabel(listing.group)} ✕`);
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

// Jumps to the reviews that another section points to. `side` puts praise or complaints first.
function showReviews({ query = "", topic = "", group, side }) {
  find("#search").value = query;
  // A share that is unusually low has no reviews to show for it.
  find("#topic-filter").value = side < 0 && !data.regression ? "" : topic;
  find("#outcome-filter").value = "";
  listing.group = group;
  const choices = offerOrders();
  const leaning = (side ?? view.profile.effects[topic]) < 0 ? "worst" : "best";
  find("#order").value = !choices.share ? "file" : data.regression ? leaning : "share";
  updateList().then(() => find("#reviews").scrollIntoView());
}

function drawReviews() {
  const topics = range(data.K).map((topic) => [topic, data.topics[topic].label]);
  setChoices(find("#topic-filter"), [["", "Any topic"], ...topics]);
  const prefix = !view.rated.length ? "Predicted " : data.regression ? "Rated " : "";
  const levels = view.levels.map(({ label }, i) => [i, prefix + label]);
  find("#outcome-filter").value = "";
  setChoices(find("#outcome-filter"), [["", data.classes ? "Any class" : "Any rating"], ...levels]);
  fill(find("#legend"),
    data.supervised && ["Words that ", wordMark(0.7, undefined, "raise"), " or ",
      wordMark(-0.7, undefined, "lower"), " the prediction. "],
    "Underlines show each sentence's topic.");

  for (const id of ["#search", "#topic-filter", "#outcome-filter", "#order"])
    find(id).oninput = updateList;
  find("#more-reviews").onclick = () => extendList(listing.turn);
  find("#group-filter").onclick = () => {
    listing.group = undefined;
    updateList();
  };
  return updateList();
}
