// The table of groups, such as hotels or products.

const GROUPS_PER_PAGE = 12;
const comparison = {};

const standoutChips = (group, standouts, voice) =>
  html("div", { class: `chips ${SIDES[voice]}` }, standouts.slice(0, 2).map(([topic, figures]) => {
    const rate = briefEstimate(figures), usual = estimateOf(data.topics[topic], voice);
    return html("button", { class: rate.differs > 0 ? "chip real" : "chip hint",
      title: `${rateTitle(rate)}, against ${rateText(usual)} of all reviews`,
      onclick: () => showReviews({ group: group.name, topic, voice }) },
    topicTag(topic), rateText(rate));
  }));

function comparisonColumns() {
  // A group's mean is worth a digit less than that of all reviews.
  const average = (title, field) => ({ title, class: "number", key: (group) => group[field],
    cell: (group) => fixed(group[field], Math.max(0, ratingDigits(data.costOutput) - 1)) });
  return [
    { title: "Name", heading: data.groupColumn, rising: true, key: ({ name }) => name,
      cell: (group) => [
        html("button", { onclick: () => showReviews({ group: group.name }) }, group.name),
        thinBadge(group)] },
    { title: "Reviews", class: "number", key: ({ reviews }) => reviews,
      cell: ({ reviews }) => whole(reviews) },
    data.rating !== null && average("Rated", "rating"),
    data.regression && average("Predicted", "prediction"),
    { title: "Liked for", cell: (group) => standoutChips(group, group.liked, "praise") },
    { title: "Disliked for", cell: (group) => standoutChips(group, group.disliked, "complaints") },
    { title: "Most like", cell: ({ similar }) => data.groups[similar]?.name },
  ].filter(Boolean);
}

function drawComparison() {
  const wanted = fold(find("#group-search").value.trim());
  const groups = data.groups.filter(({ name }) => !wanted || fold(name).includes(wanted));
  sortedTable(find("#comparison"), comparisonColumns(), groups, comparison.order, drawComparison,
    comparison.limit);
  find("#more-groups").hidden = groups.length <= comparison.limit;
}

function drawGroups() {
  if (!data.groups.length) return caption("groups");
  caption("groups", `By ${data.groupColumn}`,
    "What each is praised or complained about for more than the rest, as a share of its reviews. " +
    "A filled label is more than chance; an outlined one is only a hint.");
  comparison.order = { title: "Reviews", rising: false };
  comparison.limit = GROUPS_PER_PAGE;
  find("#group-search").hidden = data.groups.length <= GROUPS_PER_PAGE;
  find("#group-search").oninput = drawComparison;
  find("#more-groups").onclick = () => {
    comparison.limit += 2 * GROUPS_PER_PAGE;
    drawComparison();
  };
  drawComparison();
}
