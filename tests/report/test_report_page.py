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


@pytest.fixture(scope="module")
def sample_report(workshop, model, rows):
    return workshop.report(model, rows, "--by", "hotel")


def test_figures_are_those_of_predict(show, sample_report, workshop, model, rows):
    page, scored = settle(show(sample_report)), workshop.predict(model, rows)
    errors = [row["rating"] - score["prediction"] for row, score in zip(rows, scored, strict=True)]
    centre = fmean(row["rating"] for row in rows)
    r2 = 1 - fmean(e**2 for e in errors) / fmean((row["rating"] - centre) ** 2 for row in rows)
    assert figures(page)["reviews"] == "600"
    assert number(figures(page)["R² on this file"]) == pytest.approx(r2, abs=0.006)

    ranking = table(page, "#ranking")
    nets = [number(row[-1]) for row in ranking]
    assert nets == sorted(nets)
    baseline = float(re.search(r"baseline of (\d\.\d+)", page.inner_text("#topics"))[1])
    assert baseline + sum(nets) == pytest.approx(fmean(s["prediction"] for s in scored), abs=0.01)
    topics = page.eval_on_selector_all("#ranking tbody tr", "all => all.map(r => r.dataset.topic)")
    for topic, row in zip(topics, ranking, strict=True):
        share = fmean(score["topics"][int(topic)] for score in scored)
        assert number(row[1]) == pytest.approx(100 * share, abs=0.1)

    shares = table(page, "#shares")
    worst = [score["topics"] for row, score in zip(rows, scored, strict=True) if row["rating"] == 1]
    expected = sorted(100 * fmean(column) for column in zip(*worst, strict=True))
    assert sorted(number(row[1]) for row in shares) == pytest.approx(expected, abs=0.6)
    assert page.locator("#accuracy polygon").count() == 5


def test_comparison_leads_to_a_hotels_reviews(show, sample_report, rows):
    page = show(sample_report)
    for name, count, rated, *_ in table(page, "#comparison"):
        ratings = [row["rating"] for row in rows if row["hotel"] == name]
        assert (int(count), number(rated)) == pytest.approx(
            (len(ratings), fmean(ratings)), abs=0.006
        )
    page.click("#comparison >> text=Cinderwharf Inn")
    assert {rows[row]["hotel"] for row in listed(page)} == {"Cinderwharf Inn"}
    [liked, disliked] = next(row[4:] for row in table(page, "#comparison") if "Cinder" in row[0])
    assert "−" in disliked and "−" not in liked
    page.click("#group-filter")
    assert listed(page) == list(range(10))


def test_a_topic_shows_its_words_sentences_and_reviews(show, sample_report, rows):
    page = show(sample_report)
    page.click("#ranking tbody tr >> nth=2")
    assert page.inner_text("#topic h3") == table(page, "#ranking")[2][0]
    assert page.locator("#topic .chip").count() >= 12
    quotes = page.locator("#topic blockquote").all_inner_texts()
    assert len(set(quotes)) == 6
    assert all(any(quote in row["text"] for row in rows) for quote in quotes)
    page.click("text=Read its reviews")
    assert page.inner_text("#topic h3") in settle(page).inner_text("article ul >> nth=0")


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
    text = "Très 😀 日本語 filthy. Spotless!"
    page = show(workshop.report(model, [{"text": text, "rating": 3}]))
    assert page.inner_text("article p") == text
    assert page.locator(".sentence").all_inner_texts()[-1] == "Spotless!"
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
    for place in "#comparison", "#accuracy", ".facts", "#output":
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
        widest = max(table(page, "#ranking"), key=lambda row: number(row[3]) - number(row[2]))
        assert widest[0] == name


def test_classes(show, workshop, rows):
    labelled = [row | {"label": "good" if row["rating"] > 3 else "bad"} for row in rows]
    model = workshop.fit(labelled, "--classes", "--response", "label")
    page = settle(show(workshop.report(model, labelled, "--by", "hotel")))
    pairs = zip(labelled, workshop.predict(model, labelled), strict=True)
    found = fmean(score["prediction"] == "good" for row, score in pairs if row["label"] == "good")
    assert number(table(page, "#accuracy")[1][2]) == pytest.approx(100 * found, abs=0.51)
    page.select_option("#output", label="good")
    assert settle(page).inner_text("#topics h2") == "What points to good"
    unlabelled = settle(show(workshop.report(model, [{"text": row["text"]} for row in rows])))
    assert unlabelled.inner_text("#accuracy h2") == "Predicted classes"


def test_unsupervised(show, workshop, rows):
    page = settle(
        show(workshop.report(workshop.fit(rows, "--unsupervised"), rows, "--by", "hotel"))
    )
    assert sum(number(row[1]) for row in table(page, "#ranking")) == pytest.approx(100, abs=0.5)
    assert page.is_hidden("#accuracy")
    assert page.locator("#topic blockquote").count() == 3
    assert len(table(page, "#comparison")) == 8


def test_a_file_without_ratings(show, workshop, model, rows):
    page = settle(show(workshop.report(model, [{"text": row["text"]} for row in rows])))
    assert page.inner_text("#shares h2") == "Topic shares by predicted rating"
    assert "R² on this file" not in figures(page)
    assert page.is_hidden("#groups")


@pytest.mark.parametrize("texts", [["zzyzx"], ["Rude\0staff", "zzyzx"], ["Rude staff."] * 256])
def test_reviews_with_little_to_say(show, workshop, model, texts):
    rows = [{"text": text, "rating": 2, "hotel": ""} for text in texts]
    page = show(workshop.report(model, rows, "--by", "hotel"))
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
    page.click("text=Show all")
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
