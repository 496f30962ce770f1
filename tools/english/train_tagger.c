/* Trains the tagger's two averaged perceptrons, with a margin. All arithmetic is on integers, so
 * the same input gives the same bytes on every machine. */
#include "dictionary.h"

#include "base/random.h"

#include <stdio.h>

enum {
    FOLDS = 10,
    EPOCHS = 12,
    TAG_MARGIN = 60,
    LINK_MARGIN = 6,
    LOWER_CASE_ONE_IN = 8 /* sentences, since some text comes without capitals */
};

static const char credit[] =
    "Trained on Universal Dependencies English Web Treebank (Silveira et al., LREC 2014); "
    "CC BY-SA 4.0, https://creativecommons.org/licenses/by-sa/4.0/. Uses WordNet 3.0, Copyright "
    "2006 by Princeton University.";

/* The mean of a weight over all steps is `now - lag / steps`. */
typedef struct {
    int64_t now, lag;
} weight;

typedef struct {
    treebank bank;
    word_classes classes;
    tagged_buffer *described; /* one for each sentence */
    tagged_buffer work;
    uint32_t *order;
    ctrf_random random;
    int64_t steps;
    ctrf_tagger tagger;
    weight tag_weights[CTRF_TAGS << CTRF_TAG_ROW_BITS], link_weights[1 << CTRF_LINK_ROW_BITS];
} trainer;

static void nudge(const trainer *t, weight *w, int change) {
    w->now += change;
    w->lag += change * t->steps;
}

/* Stores the mean weights, scaled so that the largest is 127. */
static void quantize(const trainer *t, const weight *weights, size_t count, int8_t *bytes) {
    int64_t largest = 1;
    for (size_t i = 0; i < count; i++)
        largest = CTRF_MAX(largest, llabs(weights[i].now * t->steps - weights[i].lag));
    for (size_t i = 0; i < count; i++) {
        int64_t sum = weights[i].now * t->steps - weights[i].lag;
        bytes[i] = (int8_t)((sum * 254 + (sum < 0 ? -largest : largest)) / (2 * largest));
    }
}

static void learn_tag(trainer *t, ctrf_tagged *token, uint32_t truth) {
    uint32_t rows[CTRF_TAG_FEATURES], rival = !truth;
    ctrf_tag_rows(token, rows);
    int64_t scores[CTRF_TAGS] = {0};
    for (size_t i = 0; i < CTRF_TAG_FEATURES; i++)
        for (uint32_t tag = 0; tag < CTRF_TAGS; tag++)
            scores[tag] += t->tag_weights[rows[i] * CTRF_TAGS + tag].now;
    for (uint32_t tag = 0; tag < CTRF_TAGS; tag++)
        rival = tag != truth && scores[tag] > scores[rival] ? tag : rival;
    for (size_t i = 0; i < CTRF_TAG_FEATURES && scores[truth] < scores[rival] + TAG_MARGIN; i++) {
        nudge(t, &t->tag_weights[rows[i] * CTRF_TAGS + truth], 1);
        nudge(t, &t->tag_weights[rows[i] * CTRF_TAGS + rival], -1);
    }
    /* The next token must learn to live with this one's mistakes. */
    token->tag = scores[truth] > scores[rival] ? truth : rival;
}

static void learn_link(trainer *t, ctrf_tagged *token, bool truth) {
    uint32_t rows[CTRF_LINK_FEATURES];
    ctrf_link_rows(token, rows);
    int64_t score = 0;
    int sign = truth ? 1 : -1;
    for (size_t i = 0; i < CTRF_LINK_FEATURES; i++)
        score += t->link_weights[rows[i]].now;
    for (size_t i = 0; i < CTRF_LINK_FEATURES && sign * score < LINK_MARGIN; i++)
        nudge(t, &t->link_weights[rows[i]], sign);
    token->linked = score > 0;
}

static ctrf_status_t learn_sentence(trainer *t, size_t index, ctrf_error_t *error) {
    const tagged_sentence *truth = &t->bank.at[index];
    size_t count = truth->tags.size;
    t->work.size = 0;
    CTRF_TRY(CTRF_APPEND(t->work, t->described[index].at, t->described[index].size, error));
    ctrf_tagged *tokens = t->work.at + CTRF_MARGIN;
    if (!ctrf_random_below(&t->random, LOWER_CASE_ONE_IN))
        for (size_t i = 0; i < count; i++)
            tokens[i].shape &= ~(uint32_t)CTRF_TOKEN_CAPITAL;
    for (size_t i = 0; i < count; i++)
        if (!(tokens[i].entry & CTRF_ENTRY_SURE))
            learn_tag(t, &tokens[i], truth->tags.at[i]);
    for (size_t i = 0; i + 1 < count; i++)
        learn_link(t, &tokens[i], truth->links.at[i]);
    t->steps++;
    return CTRF_OK;
}

/* Each sentence is seen through a dictionary made without its fold, so that training meets unknown
 * words as often as new text does. */
static ctrf_status_t describe_sentences(trainer *t, ctrf_error_t *error) {
    size_t count = t->bank.size;
    CTRF_TRY(CTRF_NEW(t->described, count, error));
    for (size_t fold = 0; fold < FOLDS; fold++) {
        size_t first = fold * count / FOLDS, end = (fold + 1) * count / FOLDS;
        CTRF_TRY(dictionary_build(&t->tagger, &t->classes, &t->bank, first, end, error));
        for (size_t i = first; i < end; i++)
            CTRF_TRY(sentence_describe(&t->bank.at[i], &t->tagger, &t->described[i], error));
    }
    return dictionary_build(&t->tagger, &t->classes, &t->bank, 0, 0, error);
}

static ctrf_status_t train(trainer *t, const char *treebank_path, const char *classes_path,
                           ctrf_error_t *error) {
    CTRF_TRY(treebank_read(&t->bank, treebank_path, true, error));
    CTRF_TRY(word_classes_read(&t->classes, &t->bank, classes_path, error));
    CTRF_TRY(describe_sentences(t, error));
    CTRF_TRY(CTRF_NEW(t->order, t->bank.size, error));
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
        ctrf_random_order(&t->random, t->order, t->bank.size);
        for (size_t i = 0; i < t->bank.size; i++)
            CTRF_TRY(learn_sentence(t, t->order[i], error));
    }
    quantize(t, t->tag_weights, CTRF_LENGTH(t->tag_weights), (int8_t *)&t->tagger.tag_weights);
    quantize(t, t->link_weights, CTRF_LENGTH(t->link_weights), t->tagger.link_weights);
    memcpy(t->tagger.format, CTRF_TAGGER_FORMAT, sizeof t->tagger.format);
    memcpy(t->tagger.credit, credit, sizeof credit);
    return CTRF_OK;
}

static ctrf_status_t save(const ctrf_tagger *tagger, const char *path, ctrf_error_t *error) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return CTRF_FAIL_IO(error, "create", path);
    bool written = fwrite(tagger, sizeof *tagger, 1, file) == 1;
    return fclose(file) == 0 && written ? CTRF_OK : CTRF_FAIL_IO(error, "write", path);
}

static ctrf_status_t report(const ctrf_tagger *tagger, const char *path, ctrf_error_t *error) {
    treebank bank = {0};
    treebank_scores scores;
    ctrf_status_t status = treebank_read(&bank, path, false, error);
    if (status == CTRF_OK)
        status = treebank_score(&bank, tagger, &scores, error);
    if (status == CTRF_OK)
        printf("%s: five classes %.2f%%, all tags %.2f%%, phrase links %.2f%%\n", path,
               100 * scores.classes, 100 * scores.tags, 100 * scores.links);
    treebank_free(&bank);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 4) {
        fprintf(stderr, "usage: %s TRAIN.conllu WORD_CLASSES OUTPUT [SCORE.conllu]...\n", argv[0]);
        return 2;
    }
    static trainer t;
    ctrf_error_t error;
    ctrf_status_t status = train(&t, argv[1], argv[2], &error);
    if (status == CTRF_OK)
        status = save(&t.tagger, argv[3], &error);
    for (int i = 4; i < argc && status == CTRF_OK; i++)
        status = report(&t.tagger, argv[i], &error);
    if (status != CTRF_OK)
        fprintf(stderr, "%s: %s\n", argv[0], error.message);
    return status != CTRF_OK;
}
