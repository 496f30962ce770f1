/* Fits in other languages, and in several at once. */
#include "base/random.h"
#include "model/ranks.h"

enum { THINGS = 4, OPINIONS = 4, SENTENCES = 3 };

/* A sentence is: start, a thing, middle, an opinion, end. Opinions at odd places praise. A denial
 * changes the middle or the end, and stands too far from the opinion for a pair to hold both. */
typedef struct {
    const char *start, *things[THINGS], *middle[2], *opinions[OPINIONS], *end[2];
} language;

static const language english = {"The ",
                                 {"son", "car", "room", "die"},
                                 {" of this place was so very ", " of this place was not so very "},
                                 {"bad", "clean", "noisy", "lovely"},
                                 {" for us. ", " for us. "}};
static const language french = {"Dans son ",
                                {"but", "jardin", "salon", "repas"},
                                {" car il est vraiment très ", " car il est pas vraiment très "},
                                {"sale", "propre", "bruyant", "joli"},
                                {" pour nous. ", " pour nous. "}};
static const language german = {"Die Sache mit dem ",
                                {"Bad", "Zimmer", "Essen", "Garten"},
                                {" war doch sehr ", " war nicht doch sehr "},
                                {"laut", "sauber", "teuer", "ruhig"},
                                {" für uns. ", " für uns. "}};
static const language russian = {"В этом ",
                                 {"номере", "отеле", "зале", "саду"},
                                 {" было так уж ", " было не так уж "},
                                 {"грязно", "чисто", "шумно", "уютно"},
                                 {" для нас. ", " для нас. "}};
static const language hindi = {"इस ",
                               {"कमरे", "होटल", "बगीचे", "खाने"},
                               {" में सब ", " में सब "},
                               {"गंदा", "साफ", "खराब", "अच्छा"},
                               {" तो भी है। ", " तो भी नहीं है। "}};
static const language turkish = {"Bu ",
                                 {"oda", "IŞIK", "ışık", "bahçe"},
                                 {" bizim için çok ", " bizim için çok "},
                                 {"kirli", "İyi", "pahalı", "iyi"},
                                 {" bir şey. ", " bir şey değil. "}};
static const language japanese = {"この",
                                  {"部屋", "朝食", "温泉", "建物"},
                                  {"はとても", "はとても"},
                                  {"不便", "快適", "残念", "清潔"},
                                  {"などです。", "などではない。"}};
static const language chinese = {"我们的",
                                 {"房间", "早餐", "环境", "设施"},
                                 {"是非常", "不是非常"},
                                 {"糟糕", "干净", "陈旧", "舒适"},
                                 {"的。", "的。"}};
static const language thai = {"และ",
                              {"อาหาร", "ห้อง", "บริการ", "ร้าน"},
                              {"นี้ก็จะ", "นี้ไม่ได้จะ"},
                              {"แพง", "สะอาด", "สกปรก", "อร่อย"},
                              {"มากครับ ", "มากครับ "}};

static void add_reviews(ctrf_corpus_t *corpus, const language *l, size_t first, size_t count) {
    for (size_t d = first; d < first + count; d++) {
        ctrf_random random = ctrf_random_stream(1, d);
        char text[1024];
        size_t length = 0;
        double rating = 3;
        for (size_t s = 0; s < SENTENCES; s++) {
            size_t thing = ctrf_random_below(&random, THINGS);
            size_t opinion = ctrf_random_below(&random, OPINIONS);
            bool denied = ctrf_random_below(&random, 2);
            length += (size_t)snprintf(text + length, sizeof text - length, "%s%s%s%s%s", l->start,
                                       l->things[thing], l->middle[denied], l->opinions[opinion],
                                       l->end[denied]);
            rating += opinion % 2 != denied ? 0.5 : -0.5;
        }
        OK(ctrf_corpus_add_text, corpus, text, length);
        OK(ctrf_corpus_set_responses, corpus, "rating", ctrf_corpus_size(corpus) - 1, &rating, 1);
    }
}

static ctrf_corpus_t *reviews(const language *l, size_t first, size_t count) {
    ctrf_corpus_t *corpus = empty_corpus();
    add_reviews(corpus, l, first, count);
    return corpus;
}

/* So that only the lists keep a word out of the topics. */
static const char QUICK[] = "topics=2 max_rounds=2 learned_stop_words=false";

/* Frees `corpus` and `options`. */
static ctrf_model_t *fit_and_reload(ctrf_corpus_t *corpus, ctrf_options_t *options) {
    ctrf_model_t *fitted = fit_by_options(ctrf_fit_mle, corpus, options), *loaded;
    void *bytes = saved_bytes(fitted);
    OK(ctrf_model_load_memory, bytes, ctrf_model_saved_size(fitted), &loaded);
    free(bytes);
    ctrf_model_free(fitted);
    ctrf_corpus_free(corpus);
    return loaded;
}

static void assert_words(const ctrf_model_t *model, const char *words, bool in_topics) {
    for (; *words; words += strspn(words, " ")) {
        char word[64];
        (void)snprintf(word, sizeof word, "%.*s", (int)strcspn(words, " "), words);
        REQUIRE((find_word(model, word) >= 0) == in_topics, "'%s' is%s a topic word", word,
                in_topics ? " not" : "");
        words += strlen(word);
    }
}

static double test_r2(const ctrf_model_t *model, const language *l) {
    ctrf_corpus_t *test = reviews(l, 10000, 100);
    double r2 = evaluated(model, test, "r2", 0);
    ctrf_corpus_free(test);
    return r2;
}

static void each_language_keeps_its_content_words_and_reads_its_denial(void **state) {
    (void)state;
    const struct {
        const language *language;
        const char *content;
    } cases[] = {{&english, "son car room die place bad clean noisy lovely"},
                 {&french, "but jardin salon repas sale propre bruyant joli"},
                 {&german, "sache bad zimmer essen garten laut sauber teuer ruhig"},
                 {&russian, "номере отеле зале саду грязно чисто шумно уютно"},
                 {&hindi, "कमरे होटल बगीचे खाने गंदा साफ खराब अच्छा"},
                 {&turkish, "oda ışık bahçe kirli iyi pahalı"},
                 {&japanese, "部屋 朝食 温泉 建物 不便 快適 残念 清潔"},
                 {&chinese, "房间 早餐 环境 设施 糟糕 干净 陈旧 舒适"},
                 {&thai, "อาหาร ห้อง บริการ ร้าน แพง สะอาด สกปรก อร่อย"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ctrf_model_t *model =
            fit_and_reload(reviews(cases[i].language, 0, 300), options_with(QUICK));
        size_t count = 1;
        for (const char *at = cases[i].content; *at; at++)
            count += *at == ' ';
        assert_words(model, cases[i].content, true);
        assert_int_equal(ctrf_model_word_count(model), count);
        double r2 = test_r2(model, cases[i].language);
        REQUIRE(r2 > 0.8, "R2 is %.2f among %s", r2, cases[i].content);
        ctrf_model_free(model);
    }
}

static void a_mixed_file_gives_a_word_to_the_language_that_uses_it_most(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = reviews(&english, 0, 300);
    add_reviews(corpus, &french, 0, 20);
    add_reviews(corpus, &russian, 0, 20);
    add_reviews(corpus, &chinese, 0, 20);
    ctrf_model_t *model = fit_and_reload(corpus, options_with(QUICK));
    assert_words(model, "son car die jardin отеле 房间", true);
    assert_words(model, "the of dans très nous было для 非常", false);
    ctrf_model_free(model);
}

static void a_list_may_be_named_or_the_users_own(void **state) {
    (void)state;
    ctrf_model_t *named =
        fit_and_reload(reviews(&english, 0, 100),
                       options_with("topics=2 learned_stop_words=false stop_words=french"));
    assert_words(named, "the room", true);
    assert_words(named, "son car", false);
    ctrf_model_t *own = fit_and_reload(
        reviews(&japanese, 0, 300), options_with("topics=2 denying_words_after= stop_words=朝食"));
    assert_words(own, "朝食", false);
    assert_true(ctrf_model_option_is_builtin(own, "denying_words"));
    const char *const others[] = {"stop_words", "denying_words_after", "mask_private", "x", NULL};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(ctrf_model_option_is_builtin(own, others[i]));
    assert_false(ctrf_model_option_is_builtin(NULL, "stop_words"));
    assert_words(own, "部屋 この", true);
    assert_at_most(test_r2(own, &japanese), 0.5);
    ctrf_model_free(named);
    ctrf_model_free(own);
}

static void a_warm_start_keeps_the_old_rules_that_a_fresh_fit_should_drop(void **state) {
    (void)state;
    ctrf_model_t *old, *warm;
    OK(ctrf_model_load, CTRF_SOURCE "/tests/golden/0.1.0/awkward.ctrf", &old);
    ctrf_options_t *options = options_with("warm_documents=all max_rounds=1");
    OK(ctrf_options_set_start, options, old);
    warm = fit_and_reload(reviews(&chinese, 0, 100), options);
    assert_words(warm, "房 间", true);
    assert_string_equal(ctrf_model_option(warm, "text_rules"), "1");
    assert_true(ctrf_model_option_is_builtin(old, "text_rules") &&
                ctrf_model_option_is_builtin(old, "mask_private"));
    ctrf_model_free(old);
    ctrf_model_free(warm);
}

static void a_seed_is_a_word_whatever_icu_says(void **state) {
    (void)state;
    ctrf_options_t *options = options_with(QUICK);
    OK(ctrf_options_set, options, "keep_copies", "true");
    OK(ctrf_options_set, options, "seed_words", "room: 的房间; food: 早餐");
    ctrf_model_t *model = fit_and_reload(reviews(&chinese, 0, 100), options);
    assert_words(model, "的房间 早餐", true);
    ctrf_model_free(model);
}

static void annotation_without_a_model_breaks_words(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = corpus_of_texts((const char *[]){"味道服务", "อาหารอร่อย"}, 2), *tokens;
    OK(ctrf_corpus_annotate, corpus, NULL, NULL, &tokens);
    const char *const second_words[] = {"服务", "อร่อย"};
    for (size_t d = 0; d < COUNT_OF(second_words); d++) {
        size_t length;
        assert_int_equal(ctrf_corpus_token_count(tokens, d), 2);
        const char *word = ctrf_corpus_token(tokens, d, 1, &length);
        assert_int_equal(length, strlen(second_words[d]));
        assert_memory_equal(word, second_words[d], length);
    }
    ctrf_corpus_free(corpus);
    ctrf_corpus_free(tokens);
}

static void marks_are_never_topic_words(void **state) {
    (void)state;
    const char *texts[30];
    for (size_t d = 0; d < COUNT_OF(texts); d++)
        texts[d] = d % 2 ? "( 17 ) !! # ★ - \"" : "( 42 ) !! # ★ - \"";
    ctrf_model_t *model =
        fit_and_reload(corpus_of_texts(texts, COUNT_OF(texts)), options_with(QUICK));
    assert_words(model, "17 42 ★", true);
    assert_int_equal(ctrf_model_word_count(model), 3);
    ctrf_model_free(model);
}

static void an_update_keeps_the_old_words_and_learns_a_new_language(void **state) {
    (void)state;
    ctrf_model_t *start = fit_and_reload(reviews(&chinese, 0, 300), options_with(QUICK));
    ctrf_options_t *options = options_with("warm_documents=new");
    OK(ctrf_options_set_start, options, start);
    ctrf_model_t *updated = fit_and_reload(reviews(&thai, 0, 100), options);
    assert_words(updated, "房间 干净 อาหาร", true);
    assert_words(updated, "非常 ครับ", false);
    assert_at_least(test_r2(updated, &chinese), 0.7);
    ctrf_model_free(start);
    ctrf_model_free(updated);
}

static void threads_and_ranks_change_no_word(void **state) {
    (void)state;
    const language *const parts[] = {&thai, &french, &japanese};
    rank ranks[COUNT_OF(parts)];
    ctrf_corpus_t *all = empty_corpus();
    for (size_t r = 0; r < COUNT_OF(parts); r++) {
        add_reviews(all, parts[r], 0, 200);
        ranks[r] = (rank){.method = ctrf_fit_mle,
                          .corpus = reviews(parts[r], 0, 200),
                          .options = options_with("topics=2 max_rounds=2")};
    }
    run_ranks(ranks, COUNT_OF(ranks));
    ctrf_model_t *one = fit_with(all, "topics=2 max_rounds=2");
    ctrf_model_t *three = fit_with(all, "topics=2 max_rounds=2 threads=3");
    assert_true(same_model(one, three));
    for (size_t r = 0; r < COUNT_OF(ranks); r++) {
        REQUIRE(ranks[r].status == CTRF_OK, "rank %zu: %s", r, ranks[r].error.message);
        assert_string_equal(ctrf_model_option(ranks[r].model, "stop_words"),
                            ctrf_model_option(one, "stop_words"));
        assert_int_equal(ctrf_model_word_count(ranks[r].model), ctrf_model_word_count(one));
        assert_words(ranks[r].model, "อาหาร jardin 温泉", true);
        ctrf_model_free(ranks[r].model);
    }
    ctrf_model_free(one);
    ctrf_model_free(three);
    ctrf_corpus_free(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_language_keeps_its_content_words_and_reads_its_denial),
        cmocka_unit_test(a_mixed_file_gives_a_word_to_the_language_that_uses_it_most),
        cmocka_unit_test(a_list_may_be_named_or_the_users_own),
        cmocka_unit_test(a_warm_start_keeps_the_old_rules_that_a_fresh_fit_should_drop),
        cmocka_unit_test(a_seed_is_a_word_whatever_icu_says),
        cmocka_unit_test(annotation_without_a_model_breaks_words),
        cmocka_unit_test(marks_are_never_topic_words),
        cmocka_unit_test(an_update_keeps_the_old_words_and_learns_a_new_language),
        cmocka_unit_test(threads_and_ranks_change_no_word)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
