/* The built-in tables against public data. Each test prints its figure. */
#include "text_support.h"

#include "treebank.h"

#include <gsl/gsl_statistics_double.h>
#include <jansson.h>
#include <unistd.h>
#include <zlib.h>

static const char *data_file(const char *path) {
    if (access(path, R_OK) != 0)
        skip();
    return path;
}

static const ctrf_tagger *builtin_tagger(void) {
    size_t size;
    return ctrf_builtin_tagger(&size);
}

static void parts_of_speech_on_ewt(void **state) {
    (void)state;
    treebank bank = {0};
    treebank_scores scores;
    MUST(treebank_read(&bank, data_file(CTRF_DATA "/ewt/test.conllu.gz"), false, NULL));
    MUST(treebank_score(&bank, builtin_tagger(), &scores, NULL));
    treebank_free(&bank);
    print_message("five classes %.4f, all tags %.4f\n", scores.classes, scores.tags);
    assert_true(scores.classes >= 0.95);
}

typedef struct {
    double found, expected, right;
} chunk_counts;

static bool is_noun_chunk(uint32_t first, uint32_t last) {
    return last == CTRF_TAG_NOUN || last == CTRF_TAG_PRONOUN || last == CTRF_TAG_NUMBER ||
           first == CTRF_TAG_DETERMINER;
}

/* The sentence's tags say only whether a word is in a noun chunk. */
static void count_chunks(const tagged_sentence *truth, chunk_counts *counts) {
    tagged_buffer buffer = {0};
    MUST(sentence_describe(truth, builtin_tagger(), &buffer, NULL));
    ctrf_tagged *found = buffer.at + CTRF_MARGIN;
    ctrf_tagger_run(builtin_tagger(), found, truth->tags.size);
    for (size_t i = 0, found_start = 0, true_start = 0; i < truth->tags.size; i++) {
        bool true_end = truth->tags.at[i] == CTRF_TAG_NOUN && !truth->links.at[i];
        bool found_end = !found[i].linked && is_noun_chunk(found[found_start].tag, found[i].tag);
        counts->expected += true_end;
        counts->found += found_end;
        counts->right += true_end && found_end && found_start == true_start;
        found_start = found[i].linked ? found_start : i + 1;
        true_start = truth->links.at[i] ? true_start : i + 1;
    }
    free(buffer.at);
}

static const char *unescaped(const char *word) {
    if (!strcmp(word, "-LRB-") || !strcmp(word, "-LCB-"))
        return "(";
    if (!strcmp(word, "-RRB-") || !strcmp(word, "-RCB-"))
        return ")";
    return !strcmp(word, "``") || !strcmp(word, "''") ? "\"" : word;
}

static void noun_chunks_on_conll2000(void **state) {
    (void)state;
    gzFile file = gzopen(data_file(CTRF_DATA "/conll2000/test.txt.gz"), "rb");
    tagged_sentence sentence = {0};
    chunk_counts counts = {0};
    for (char line[256], word[256], chunk[16]; gzgets(file, line, sizeof line);) {
        if (sscanf(line, "%127s %*s %15s", word, chunk) == 2) {
            if (sentence.links.size && !strcmp(chunk, "I-NP"))
                sentence.links.at[sentence.links.size - 1] = true;
            ctrf_tag tag = strstr(chunk, "-NP") ? CTRF_TAG_NOUN : CTRF_TAG_OTHER;
            MUST(sentence_add(&sentence, unescaped(word), tag, false, NULL));
            continue;
        }
        count_chunks(&sentence, &counts);
        sentence_free(&sentence);
    }
    gzclose(file);
    sentence_free(&sentence);
    double f1 = 2 * counts.right / (counts.found + counts.expected);
    print_message("noun-chunk F1 %.4f over %.0f chunks\n", f1, counts.expected);
    assert_true(f1 >= 0.85);
}

static double net_polarity(const ctrf_ids *marks) {
    const uint32_t plain = 1 << CTRF_ENGLISH_POSITIVE | 1 << CTRF_ENGLISH_POSITIVE_ADJECTIVE;
    double net = 0;
    for (size_t i = 0; i < marks->size; i++)
        net += !!(marks->at[i] & plain) - !!(marks->at[i] & plain << 1);
    return net / (double)marks->size;
}

static void polarity_tracks_hotel_ratings(void **state) {
    (void)state;
    gzFile file = gzopen(data_file(CTRF_DATA "/hotel/train.jsonl.gz"), "rb");
    ctrf_english *english = english_with(ctrf_builtin_polarity());
    ctrf_tokens tokens = {0};
    ctrf_ids marks = {0};
    ctrf_doubles nets = {0}, ratings = {0};
    static char line[1 << 16];
    while (gzgets(file, line, sizeof line)) {
        json_t *review = json_loads(line, 0, NULL), *text = json_object_get(review, "text");
        assert_non_null(text);
        MUST(tokenize_copy(json_string_value(text), json_string_length(text), CTRF_LATEST_RULES,
                           NULL, &tokens));
        MUST(ctrf_english_annotate(english, &tokens, &marks, NULL));
        MUST(CTRF_PUSH(nets, net_polarity(&marks), NULL));
        MUST(CTRF_PUSH(ratings, json_number_value(json_object_get(review, "rating")), NULL));
        json_decref(review);
    }
    double correlation = gsl_stats_correlation(nets.at, 1, ratings.at, 1, nets.size);
    gzclose(file);
    ctrf_english_free(english);
    ctrf_tokens_free(&tokens);
    free(marks.at);
    free(nets.at);
    free(ratings.at);
    print_message("correlation of net polarity and rating %.4f\n", correlation);
    assert_true(correlation >= 0.73);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(parts_of_speech_on_ewt),
                                       cmocka_unit_test(noun_chunks_on_conll2000),
                                       cmocka_unit_test(polarity_tracks_hotel_ratings)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
