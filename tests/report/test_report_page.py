import re
from statistics import fmean

import pytest

MARKUP = "</script><img src=x onerror=alert(1)><!-- &amp; \"'"


def settle(page):
    page.wait_for_selector("#list[aria-busy=false]", state="attached")
    # A figure that could not be worked out must never reach the reader.
    assert not re.search(r"NaN|undefined|Infinity|\[object", page.inner_html("main"))
    return page


def search(page, query):
    page.fill("#search", query)
    return int(settle(page).inner_text("#found").split()[0].replace(",", ""))


def table(page, selector):
    cells = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    return page.eval_on_selector_all(f"{selector} tbody tr", cells)


def number(text):
    return float(text.replace("−", "-").strip("%"))


def figures(page):
    tiles = (tile.split("\n") for tile in page.locator("#figures div").all_inner_texts())
    return {label: value for value, label in tiles}


def listed(page):
    return settle(page).eval_on_selector_all("article", "all => all.map(a => +a.dataset.row)")


def all_text(page, selector):
    return page.locator(selector).all_inner_texts()


def rate(text):
    return number(text) / 100


@pytest.fixture(scope="module")
def sample_report(workshop, model, rows):
    return workshop.report(model, rows, "--by", "hotel", "--time", "date")


@pytest.fixture(scope="module")
def summary(workshop, model, rows):
    return workshop.json("summarize", model, rows, "--by", "hotel", "--time", "date")


def test_it_leads_with_the_top_complaints(show, sample_report, summary, rows):
    page = settle(show(sample_report))
    top = sorted(summary["topics"], key=lambda t: (-t["complaints"], -t["mentions"]))[:3]
    assert top[0]["name"] in page.inner_text("#lead")
    assert page.locator(".card").last.bounding_box()["y"] < 450
    for card, topic in zip(page.locator(".card").all(), top, strict=True):
        low, high = (round(100 * end) for end in topic["complaints_interval"])
        assert topic["name"] in card.locator("h3").inner_text()
        assert rate(card.locator(".big b").inner_text()) == pytest.approx(
            topic["complaints"], abs=0.0051
        )
        assert f"{topic['complaints_count']} reviews; likely {low} to {high}%" in card.inner_text()
        assert card.locator("blockquote").all_inner_texts() == topic["complaint_quotes"][:3]
    assert "describes the model" in page.inner_text("#complaints")
    page.click("text=Read these complaints >> nth=0")
    assert settle(page).inner_text("#found").startswith(f"{top[0]['complaints_count']} of 600")
    assert re.match(rf"{top[0]['name']}\s+complaint", page.inner_text("article ul >> nth=0"))


def test_it_agrees_with_the_topics_command(show, workshop, model, rows):
    """On a file other than the model's own, whose figures are far from those of training."""
    few = [row for row in rows if row["rating"] < 3]
    page = show(workshop.report(model, few))
    for topic in workshop.json("topics", model, few):
        row = page.locator(f"#ranking tr[data-topic='{topic['topic']}']")
        shown = [rate(text) for text in row.locator("td").all_inner_texts()[1:4]]
        expected = [topic[measure] for measure in ("complaints", "praise", "mentions")]
        assert shown == pytest.approx(expected, abs=0.0051)
        row.click()
        share, effect = re.findall(r"[−+]?\d+\.\d+", page.inner_text("#topic .note"))
        assert rate(share) == pytest.approx(topic["share"], abs=0.00051)
        assert number(effect) == pytest.approx(topic["effect"], abs=0.00051)
        assert all_text(page, "#topic blockquote.cost") == topic["damning_sentences"][:3]


def test_the_models_figures_are_those_of_predict(show, sample_report, workshop, model, rows):
    page, scored = settle(show(sample_report)), workshop.predict(model, rows)
    pairs = list(zip(rows, scored, strict=True))
    assert figures(page)["reviews"] == "600"
    error = fmean(abs(row["rating"] - score["prediction"]) for row, score in pairs)
    assert f"the mean error is {error:.2f}" in page.inner_text("#accuracy")
    worst = [score["topics"] for row, score in pairs if row["rating"] == 1]
    expected = sorted(100 * fmean(column) for column in zip(*worst, strict=True))
    shown = sorted(number(row[1]) for row in table(page, "#shares"))
    assert shown == pytest.approx(expected, abs=0.6)
    assert page.locator("#accuracy polygon").count() == 5


def test_what_is_rising_is_charted_first(show, sample_report):
    page = settle(show(sample_report))
    assert "Complaints about noise are rising" in page.inner_text("#lead")
    assert re.match(
        r"noise\s+↑ rising\s+\+\d.* a month", page.inner_text("#charts figure >> nth=0")
    )
    assert re.match(r"food\s+↓ falling", page.inner_text("#charts figure >> nth=1"))
    dots = page.locator("#charts figure").first.locator("circle")
    heights = [float(dot.get_attribute("cy")) for dot in dots.all()]
    assert len(heights) == 12
    assert fmean(heights[:4]) > fmean(heights[-4:])


def test_two_groups_stand_side_by_side(show, workshop, model, rows):
    options = "--by", "hotel", "--compare", "Cinderwharf Inn", "Dovewater Grand"
    page = settle(show(workshop.report(model, rows, *options)))
    gaps = workshop.json("summarize", model, rows, *options)["comparison"]["topics"]
    gap = next(100 * topic["complaints"] for topic in gaps if topic["name"] == "cleanliness")
    for sign in 1, -1:
        verdict = page.inner_text("#verdict")
        assert re.search(r"Cinderwharf Inn has more complaints about [^.]*cleanliness", verdict)
        [row] = (row for row in table(page, "#pairing") if row[0] == "cleanliness")
        assert number(row[3].split()[0]) == pytest.approx(sign * gap, abs=0.51)
        assert sign * number(row[1]) > sign * number(row[2])
        page.select_option("#side-a", label="Dovewater Grand")


def test_groups_lead_to_their_reviews_and_thin_ones_are_marked(show, workshop, model, rows):
    rows = [*rows, rows[0] | {"hotel": "Tiny"}]
    page = show(workshop.report(model, rows, "--by", "hotel"))
    groups = {row[0]: row for row in table(page, "#comparison")}
    assert [name for name in groups if "few reviews" in name] == ["Tinyfew reviews"]
    ratings = [row["rating"] for row in rows if row["hotel"] == "Cinderwharf Inn"]
    _, count, rated, _, _, disliked, _ = groups["Cinderwharf Inn"]
    assert (int(count), number(rated)) == pytest.approx((len(ratings), fmean(ratings)), abs=0.051)
    assert "cleanliness" in disliked
    page.click("#comparison button >> text=Cinderwharf Inn")
    assert {rows[row]["hotel"] for row in listed(page)} == {"Cinderwharf Inn"}
    page.click("#group-filter")
    assert listed(page) == list(range(10))


def test_a_topic_shows_its_words_quotes_and_reviews(show, sample_report, rows):
    page = show(sample_report)
    page.click("#ranking tbody tr >> nth=2")
    assert page.inner_text("#topic h3") == table(page, "#ranking")[2][0]
    assert page.locator("#topic .chip").count() >= 12
    quotes = all_text(page, "#topic blockquote")
    assert len(set(quotes)) == 6
    assert all(any(quote in row["text"] for row in rows) for quote in quotes)
    page.click("text=Read its reviews")
    assert page.inner_text("#topic h3") in settle(page).inner_text("article ul >> nth=0")


def test_unstable_topics_are_marked(show, workshop, rows):
    few = rows[:120]
    model = workshop.fit(few)
    topics = workshop.json("topics", model, few)
    unstable = {topic["topic"] for topic in topics if topic["stability"] < 0.7}
    marked = show(workshop.report(model, few)).locator("#ranking tr:has(.badge)").all()
    assert {int(row.get_attribute("data-topic")) for row in marked} == unstable
    assert 0 < len(unstable) < len(topics)
    flags = [topic["unstable"] for topic in workshop.json("summarize", model, few)["topics"]]
    assert flags == [topic["topic"] in unstable for topic in topics]


def test_edited_topics(show, workshop, model, rows):
    edits = "--rename", "noise=sleep", "--merge", "pool=rooms", "--hide", "price"
    edited = workshop.edit(model, *edits)
    page = settle(show(workshop.report(edited, rows, "--by", "hotel", "--time", "date")))
    names = set(all_text(page, ".topic"))
    assert names == {"rooms", "cleanliness", "service", "food", "location", "sleep"}


def test_underlines_use_no_shorthand_that_safari_rejects(show, sample_report):
    assert not re.search(r"text-decoration: \w+ ", sample_report.read_text())
    style = "e => ['Line', 'Thickness'].map(key => getComputedStyle(e)['textDecoration' + key])"
    assert show(sample_report).eval_on_selector(".mention", style) == ["underline", "2px"]


def test_search_filter_order_and_paging(show, sample_report, rows):
    page = show(sample_report)
    texts = [row["text"].lower() for row in rows]
    assert search(page, "RUDE pool") == sum("rude" in t and "pool" in t for t in texts)
    assert search(page, '"old town"') == sum("old town" in t for t in texts)
    assert set(page.locator("mark").all_inner_texts()) == {"old town"}
    assert search(page, "(.*") == 0
    search(page, "")
    page.select_option("#outcome-filter", label="Rated 1")
    page.click("#more-reviews")
    page.wait_for_selector("article >> nth=19")
    assert listed(page) == [i for i, row in enumerate(rows) if row["rating"] == 1][:20]
    page.select_option("#order", "best")
    facts = settle(page).locator(".facts").all_inner_texts()
    predictions = [float(re.search(r"Predicted\s(\S+)", line)[1]) for line in facts]
    assert predictions == sorted(predictions, reverse=True)


def test_colours_fall_on_the_right_words_after_wide_characters(show, workshop, model):
    text = "Très 😀 日本語 filthy. Spotless bathroom, clean shower!"
    page = show(workshop.report(model, [{"text": text, "rating": 3}]))
    assert page.inner_text("article p") == text
    assert all_text(page, ".mention")[-1].rstrip("!").endswith("clean shower")
    assert "--cost" in page.get_attribute("article .word:text-is('filthy')", "style")
    assert "--earn" in page.get_attribute("article .word:text-is('Spotless')", "style")


def test_markup_stays_text_everywhere(show, workshop, rows):
    hostile = [
        {"text": f"{MARKUP} {row['text']}", MARKUP: MARKUP + str(row["rating"] > 3)}
        | {"<b>": MARKUP + row["hotel"], "id": MARKUP}
        for row in rows
    ]
    options = "--classes", "--response", MARKUP, "--set", "seed_words=<img src=x>: staff"
    path = workshop.report(
        workshop.fit(hostile, *options), hostile, "--response", MARKUP, "--by", "<b>"
    )
    page = settle(show(path))
    assert page.locator("img").count() == 0
    assert page.text_content("article p") == hostile[0]["text"]
    for place in "#comparison", "#pairing", "#accuracy", ".facts", "#output":
        assert MARKUP in page.text_content(place)
    assert "<img src=x>" in page.inner_text("#ranking")
    assert search(page, "</script>") == 600


def test_several_responses(show, workshop, rows):
    names = "--response", "rating", "--response", "rooms", "--response", "service"
    seeds = "--set", "seed_words=rooms: bed, room, furniture; service: staff, reception, desk"
    page = show(workshop.report(workshop.fit(rows, *names, *seeds), rows, "--by", "hotel"))
    for name in "rooms", "service":
        page.select_option("#output", label=name)
        expected = fmean(row[name] for row in rows if name in row)
        assert number(figures(settle(page))[f"mean {name}"]) == pytest.approx(expected, abs=0.006)
        assert page.inner_text("#accuracy h2") == f"Predicted against true {name}"


def test_classes(show, workshop, rows):
    labelled = [row | {"label": "good" if row["rating"] > 3 else "bad"} for row in rows]
    model = workshop.fit(labelled, "--classes", "--response", "label")
    page = settle(show(workshop.report(model, labelled, "--by", "hotel")))
    pairs = zip(labelled, workshop.predict(model, labelled), strict=True)
    found = fmean(score["prediction"] == "good" for row, score in pairs if row["label"] == "good")
    assert number(table(page, "#accuracy")[1][2]) == pytest.approx(100 * found, abs=0.51)
    page.select_option("#output", label="good")
    assert "EVIDENCE FOR GOOD" in settle(page).inner_text("#topic")
    assert number(table(page, "#ranking")[0][-1]) > 0
    unlabelled = settle(show(workshop.report(model, [{"text": row["text"]} for row in rows])))
    assert unlabelled.inner_text("#accuracy h2") == "Predicted classes"


def test_unsupervised(show, workshop, rows):
    page = settle(
        show(workshop.report(workshop.fit(rows, "--unsupervised"), rows, "--by", "hotel"))
    )
    assert "Cost" not in page.inner_text("main")
    assert page.is_hidden("#accuracy")
    assert page.locator("#topic blockquote").count() >= 3
    assert len(table(page, "#comparison")) == 8


def test_a_file_without_ratings(show, workshop, model, rows):
    page = settle(show(workshop.report(model, [{"text": row["text"]} for row in rows])))
    assert page.inner_text("#shares h2") == "Topic shares by predicted rating"
    assert "nothing to check the predictions against" in page.inner_text("#accuracy")
    assert all(page.is_hidden(part) for part in ("#groups", "#sides", "#trends"))


@pytest.mark.parametrize("texts", [["zzyzx"], ["Rude\0staff", "zzyzx"], ["Rude staff."] * 256])
def test_reviews_with_little_to_say(show, workshop, model, texts):
    rows = [{"text": text, "rating": 2, "hotel": "", "date": "2020-03-25"} for text in texts]
    page = show(workshop.report(model, rows, "--by", "hotel", "--time", "date"))
    assert listed(page) == list(range(len(texts)))[:10]


def test_a_review_without_a_rating_is_listed(show, workshop, model, rows):
    page = show(workshop.report(model, [rows[0] | {"rating": None}, rows[1], {"rating": 1}]))
    assert listed(page) == [0, 1]
    assert number(figures(page)["mean rating"]) == rows[1]["rating"]


def test_own_tokens_are_parted_by_spaces(show, workshop, model):
    page = show(workshop.report(model, [{"tokens": ["très", "filthy", "bathroom"], "rating": 1}]))
    assert page.inner_text("article p") == "très filthy bathroom"
    assert "filthy" in page.locator("article .word").all_inner_texts()


def test_a_long_review_opens_at_the_match(show, workshop, model):
    text = "The staff were kind. " * 300 + "A walrus ate breakfast."
    page = show(workshop.report(model, [{"text": text, "rating": 4}]))
    assert search(page, "walrus") == 1
    assert page.is_visible("mark") and len(page.inner_text("article p")) < 1000
    page.click("article >> text=Show all")
    assert page.inner_text("article p") == text


@pytest.mark.parametrize("block", [b"numbers", b"texts"])
def test_a_file_cut_short_says_so(show, sample_report, tmp_path, block):
    whole = sample_report.read_bytes()
    (tmp_path / "cut.html").write_bytes(whole[: whole.index(b'class="%s"' % block) + 100])
    page = show(tmp_path / "cut.html", ready="#status:has-text('cut short')")
    assert page.is_hidden("main")


def test_it_fits_a_phone(show, sample_report):
    page = show(sample_report)
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.slow
def test_all_of_a_hundred_thousand_reviews_are_searchable(show, workshop, model, rows):
    many = [
        rows[i % 600] | {"text": f"{rows[i % 600]['text']} Booking x{i}x.", "hotel": f"h{i // 3}"}
        for i in range(100_000)
    ]
    page = show(workshop.report(model, many, "--by", "hotel"))
    assert search(page, "x99999x") == 1
    assert page.inner_text("article p") == many[-1]["text"]
    assert search(page, "booking") == 100_000
    # What keeps it quick: the page holds only what is on show.
    assert page.locator("main *").count() < 3000
