// The comparison by a column, such as hotel or product.

const GROUPS_PER_PAGE = 15;
const comparison = {};

const groupLabel = (name) => name || "(blank)";

// The topics in which a group is furthest from all reviews, to one side. There may be as many
// groups as reviews, so this is worked out only for those on show.
function standouts(group, measure, side, format) {
  const own = (group.profile ??= profile(group.rows));
  const gapIn = (field, topic) => own[field][topic] - comparison.overall[field][topic];
  const gaps = range(data.K).map((topic) => gapIn(measure, topic));
  const least = 0.15 * largest(gaps.map(Math.abs));
  // A lack of complaints is not praise, nor a lack of praise a complaint.
  const voiced = (topic) => measure === "shares" ||
    side * gapIn(side > 0 ? "earnings" : "costs", topic) > least / 2;
  const topics = range(data.K).filter((topic) => side * gaps[topic] > least && voiced(topic))
    .sort((a, b) => side * (gaps[b] - gaps[a])).slice(0, 2);
  return html("div", { class: `chips ${measure === "effects" ? sideOf(side) : ""}` },
    topics.map((topic) => html("button",
      { class: "chip", onclick: () => showReviews({ group: group.name, topic, side }) },
      topicTag(topic), format(gaps[topic]))));
}

function comparisonColumns() {
  const average = (title, field) => ({ title, class: "number", key: (group) => group[field],
    cell: (group) => fixed(group[field], view.digits) });
  const byEffect = (title, side) => ({ title,
    cell: (group) => standouts(group, "effects", side, (gap) => signed(gap, view.digits)) });
  const byShare = (title, side) => ({ title,
    cell: (group) => standouts(group, "shares", side, (gap) => `${signed(100 * gap, 0)}%`) });
  const columns = [
    { title: "Name", heading: data.groupColumn, rising: true, key: ({ name }) => name,
      cell: ({ name }) =>
        html("button", { onclick: () => showReviews({ group: name }) }, groupLabel(name)) },
    { title: "Reviews", class: "number", key: ({ rows }) => rows.length,
      cell: ({ rows }) => whole(rows.length) },
    data.regression && view.rated.length > 0 && average("Rated", "rated"),
    data.regression && average("Predicted", "predicted"),
    data.classes && { title: "In class", class: "number", key: (group) => group.inClass,
      cell: (group) => percent(group.inClass) },
    data.regression ? byEffect("Liked for", 1) : byShare("More about", 1),
    data.regression ? byEffect("Disliked for", -1) : byShare("Less about", -1),
  ];
  return columns.filter(Boolean);
}

function drawComparison() {
  const wanted = fold(find("#group-search").value.trim());
  const groups = comparison.groups.filter(({ name }) => !wanted || fold(name).includes(wanted));
  sortedTable(find("#comparison"), comparisonColumns(), groups, comparison.order, drawComparison,
    comparison.limit);
  find("#more-groups").hidden = groups.length <= comparison.limit;
}

function drawGroups() {
  if (!data.groupColumn || !data.scored.length) return caption("groups");
  caption("groups", `Comparison by ${data.groupColumn}`, data.regression
    ? "The topics that earn or cost each one most, beyond what they do over all reviews."
    : "The topics whose share differs most from their share of all reviews." +
      (data.classes ? ` “In class” is the part put in ${outputName()}.` : ""));
  comparison.overall = data.classes ? profile(data.scored) : view.profile;
  comparison.groups = groupRows(data.scored, groupOf).map(([name, rows]) => ({
    name,
    rows,
    rated: mean(rows.filter(hasTruth), ratingOf),
    predicted: mean(rows, predictionOf),
    inClass: mean(rows, (row) => predictionOf(row) === view.output),
  }));
  // Among many groups, the best rated are only those with one review.
  const few = comparison.groups.length <= GROUPS_PER_PAGE;
  comparison.order = { title: few && data.regression ? "Predicted" : "Reviews", rising: false };
  comparison.limit = GROUPS_PER_PAGE;
  find("#group-search").hidden = few;
  find("#group-search").oninput = drawComparison;
  find("#more-groups").onclick = () => {
    comparison.limit += 2 * GROUPS_PER_PAGE;
    drawComparison();
  };
  drawComparison();
}
