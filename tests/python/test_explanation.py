from html.parser import HTMLParser

import pytest

import ctrf

TEXT = "Café 😀 the bathroom was filthy. The staff were friendly and kind!"


def test_parts_add_up_and_slice_the_text(fitted):
    explanation = fitted.explain(TEXT)
    assert explanation.prediction == fitted.predict([TEXT])[0]
    assert explanation.baseline + explanation.effects.sum() == pytest.approx(explanation.prediction)
    tokens = {token.text: token for token in explanation.tokens}
    assert tokens["filthy"].start == TEXT.index("filthy")
    assert tokens["filthy"].contribution < 0 < tokens["kind"].contribution
    assert explanation.sentences[-1].text == "The staff were friendly and kind!"
    assert f"rating: {explanation.prediction:.2f}" in str(explanation)


def test_own_tokens_are_shown_with_spaces(fitted):
    tokens = ["très", "rude", "staff", "😀"]
    explanation = fitted.explain(tokens)
    assert explanation.text == "très rude staff 😀"
    assert [token.text for token in explanation.tokens] == tokens
    bag = fitted.explain({"staff": 2, "absent": 0, "rude": 1})
    assert [token.text for token in bag.tokens] == ["staff", "staff", "rude"]


@pytest.mark.parametrize("document", ["", None, [], {"staff": 2, "rude": 1}])
def test_odd_documents_render(fitted, document):
    assert "rating" in fitted.explain(document)._repr_html_()


def test_markup_stays_text_in_a_notebook(train):
    markup = "<img src=x onerror='alert(1)'>"
    hostile = [[markup, *text.split()] for text in train.text]
    regressor = ctrf.Regressor(2, seed_words={"<u>": ["staff"]}, threads=1)
    regressor.fit(hostile, train.rating.rename("<i>"))
    text = f'Rude staff </span><script>alert("&amp;")</script> {markup}'
    tags, shown, parser = set(), [], HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.handle_data = shown.append
    parser.feed(regressor.explain(text)._repr_html_())
    assert tags == {"div", "b", "p", "span", "table", "tr", "td"}
    assert text in "".join(shown)


def test_classes_and_unsupervised(train):
    classifier = ctrf.Classifier(7, threads=1).fit(train.text, train.rating > 3)
    assert classifier.explain("Rude staff, a filthy bathroom.").output == "False"
    assert classifier.explain("Rude staff, a filthy bathroom.", "True").prediction < 0.5
    explanation = ctrf.TopicModel(7, threads=1).fit(train.text).explain(TEXT)
    assert explanation.prediction is None
    assert f"topic {explanation.shares.argmax()}:" in str(explanation).splitlines()[1]


def test_top_words_and_sentences_lean_the_right_way(fitted, test):
    topic = int(fitted.transform(["The bathroom, shower and towels."]).argmax())
    result = fitted.infer(test.text, "tokens")
    for examples in fitted.top_words, result.top_sentences:
        praise, blame = (" ".join(examples(topic, 3, by)) for by in ("praising", "damning"))
        assert fitted.predict([praise])[0] > fitted.predict([blame])[0] + 0.5
    with pytest.raises(ctrf.InputError, match="no topic 7"):
        fitted.top_words(7)


def test_detail_must_be_asked_for(fitted):
    with pytest.raises(ctrf.InputError, match="detail"):
        fitted.infer([TEXT]).explain(0)
    with pytest.raises(ctrf.InputError, match="detail"):
        fitted.infer([TEXT]).token_posteriors(0)


def test_a_row_of_a_frame_is_explained_in_either_form(fitted, test):
    expected = fitted.predict(test.text)[0]
    assert (
        fitted.explain(test.iloc[0]).prediction == fitted.explain(test[:1]).prediction == expected
    )
