// The heading, and the order in which the page is drawn.

function lead() {
  const { shares, effects } = view.profile;
  const name = (values, extreme, side) =>
    html("b", { class: side }, `“${data.topics[values.indexOf(extreme(values))].label}”`);
  if (!data.scored.length) return "No review has a word that the model knows.";
  if (!view.rows.length) return `No review was put in ${outputName()}.`;
  if (data.classes)
    return [name(effects, largest, "earn"), ` points most strongly to ${outputName()}.`];
  const costly = smallest(effects) < 0 && [name(effects, smallest, "cost"), " costs the most"];
  const earning = largest(effects) > 0 && [name(effects, largest, "earn"), " earns the most"];
  if (costly || earning)
    return ["On balance, ", costly, costly && earning && " and ", earning, "."];
  return ["The largest topic is ", name(shares, largest), "."];
}

function figures() {
  const { rated } = view, heldout = data.outputs[view.output]?.heldout ?? NaN;
  const tiles = [[whole(data.count), "reviews"], [whole(data.K), "topics"]];
  if (data.regression && rated.length) {
    const error = mean(rated, (row) => Math.abs(ratingOf(row) - predictionOf(row)));
    tiles.push([fixed(mean(rated, ratingOf), view.digits), `mean ${outputName()}`],
      [fixed(error, view.digits), "mean error on this file"],
      [fixed(explainedVariance(rated), 2), "R² on this file"]);
  } else if (data.regression) {
    const predicted = mean(data.scored, predictionOf);
    tiles.push([fixed(predicted, view.digits), `mean predicted ${outputName()}`]);
  } else if (rated.length) {
    const right = mean(rated, (row) => classOf(row) === predictedClassOf(row));
    tiles.push([percent(right, 1), "right on this file"]);
  }
  if (!Number.isNaN(heldout))
    tiles.push(data.classes ? [percent(heldout, 1), "right on reviews held out in training"]
      : [fixed(heldout, 2), "R² held out in training"]);
  return tiles.map(([value, label]) => html("div", {}, html("b", {}, value), label));
}

function drawOutput() {
  analyse();
  fill(find("#lead"), lead());
  fill(find("#figures"), figures());
  drawTopics();
  drawShares();
  drawAccuracy();
  drawGroups();
  return drawReviews();
}

function drawFrame() {
  document.body.style.setProperty("--topics", data.K);
  document.title = data.title;
  fill(find("#title"), data.title);
  fill(find("#warning"), data.warning).hidden = !data.warning;
  const unscored = data.count - data.scored.length;
  fill(find("footer"),
    unscored > 0 && `The figures leave out ${counted(unscored, "review")} with no known word. `,
    data.logResponse === "true" && "R² is measured on the log scale, as the model was fitted. ",
    `Made by ctrf ${data.version}.`);
  setChoices(find("#output"), data.outputs.map(({ name }, output) => [output, name]));
  find("#output-choice").hidden = data.outputs.length < 2;
  fill(find("#output-choice span"), data.classes ? "Class" : "Response");
  find("#output").oninput = () => {
    view.output = chosen("#output");
    drawOutput();
  };
}

function showFailure(error) {
  data.failed = find("main").hidden = true;
  fill(find("#status"), `This report cannot be shown: ${error.message}.`).hidden = false;
}

wholeFile.catch(showFailure);

// The page calls this as soon as it has the numbers.
async function showReport() {
  try {
    await loadData();
    if (data.failed) return;
    drawFrame();
    const listed = drawOutput();
    find("main").hidden = false;
    find("#status").hidden = true;
    await listed;
    await searchableTexts();
  } catch (error) {
    showFailure(error);
  }
}
