// Two groups or periods side by side.

// Side `a` less side `b`. Each side has its gaps to those before it.
function gapBetween(a, b, measure, topic) {
  const gap = briefEstimate(data.sides[Math.max(a, b)].gaps[Math.min(a, b)][measure][topic]);
  return a > b ? gap : { ...scaled(gap, -1), differs: -gap.differs };
}

const topicNames = (topics) => topics.map((topic, i) => [
  i > 0 && (i + 1 < topics.length ? ", " : " and "), html("b", {}, data.topics[topic].label)]);

function verdict(names, measure, gapOf) {
  const ahead = (name, direction) => {
    const topics = data.ranked.filter((topic) => gapOf(topic).differs === direction);
    return topics.length > 0 && [`${name} has more ${measure} ` +
      `${measure === "praise" ? "of" : "about"} `, topicNames(topics), ". "];
  };
  const found = [ahead(names[0], 1), ahead(names[1], -1)].filter(Boolean);
  return found.length ? found : `No difference in their ${measure} is larger than chance.`;
}

function drawPairing() {
  const a = chosen("#side-a"), b = chosen("#side-b"), measure = find("#side-measure").value;
  const sides = [data.sides[a], data.sides[b]];
  // Not shrunk, so that the two make the difference that stands beside them.
  const rate = (side, topic) => asCounted(side[measure][topic]);
  const gapOf = (topic) => gapBetween(a, b, measure, topic);
  const most = largest(sides.flatMap((side) => data.ranked.map((one) => rate(side, one).high)));
  const lane = (side, topic, turn) => html("td", { class: "lane" },
    bar(`${SIDES[measure]} ${turn}`, rate(side, topic), most, rateText(rate(side, topic)),
      rateTitle(rate(side, topic))));
  const row = (topic) => {
    const gap = scaled(gapOf(topic), 100), ahead = sides[gap.differs > 0 ? 0 : 1];
    const quotes = ahead[`${measure}Quotes`][topic];
    return html("tr", { class: gap.differs ? "real" : undefined, "data-topic": topic },
      html("td", {}, topicTag(topic)), lane(sides[0], topic, "leftward"), lane(sides[1], topic, ""),
      html("td", { class: "number" }, html("b", {}, changeText(gap)), ` (${intervalText(gap)})`),
      html("td", { class: "finding" }, gap.differs !== 0 &&
        [badge(SIDES[measure], `more for ${ahead.name}`), quoteList("", quotes)]));
  };
  const heading = (side, kind) => html("th", { class: kind },
    html("b", {}, side.name), html("br"), counted(side.reviews, "review"), thinBadge(side));
  const real = (topic) => Math.abs(gapOf(topic).differs);
  fill(find("#verdict"), verdict(sides.map(({ name }) => name), measure, gapOf));
  fill(find("#pairing"),
    html("thead", {}, html("tr", {}, html("th", {}, "Topic"), heading(sides[0], "number"),
      heading(sides[1]), html("th", { class: "number" }, "Difference, in points"), html("th"))),
    html("tbody", {}, [...data.ranked].sort((one, other) => real(other) - real(one)).map(row)));
}

function drawSides() {
  if (data.sides.length < 2) return caption("sides");
  const rest = data.sideKind === "group" && data.groups.length > data.sides.length;
  caption("sides", "Side by side", [
    "The share of each one's reviews, with 95% intervals. Only the differences that are marked " +
      "are more than chance. ",
    rest && `The menus have ${data.sides.length} of the largest; --compare names any others.`]);
  const selects = [find("#side-a"), find("#side-b")];
  selects.forEach((select, i) => {
    setChoices(select, data.sides.map(({ name }, side) => [side, name]));
    select.value = select.dataset.last = i;
    select.oninput = () => {
      // Choosing the other side's name swaps the two.
      if (select.value === selects[1 - i].value) selects[1 - i].value = select.dataset.last;
      for (const each of selects) each.dataset.last = each.value;
      drawPairing();
    };
  });
  setChoices(find("#side-measure"), MEASURE_CHOICES);
  find("#side-measure").oninput = drawPairing;
  drawPairing();
}
