#include "fit/topics/labelled.h"

#include "model/warning.h"

/* A word counts as if it had this many more uses under other names, so one use proves nothing. */
static const double OTHER_USES = 2;
/* A keyword has at least this share of its uses under the name. */
static const double LEAST_CHANCE = 0.4;

typedef struct {
    const ctrf_training_set *set;
    ctrf_corpus_t *corpus;
    ctrf_encoder encoder;
    ctrf_bytes record;
    ctrf_ids places; /* for each topic word, its place in `words` plus 1, or 0 */
} reader;

void ctrf_labelled_free(ctrf_labelled *labelled) {
    CTRF_FREE_ALL(labelled->words.at, labelled->uses.at, labelled->ends.at, labelled->labels.at,
                  labelled->counts.at);
}

static ctrf_status_t add_words(reader *r, size_t example, ctrf_labelled *labelled,
                               ctrf_error_t *error) {
    r->record.size = 0;
    CTRF_TRY(ctrf_annotate(r->set->pipeline, r->corpus, example, &r->encoder.annotation, error));
    CTRF_TRY(ctrf_encode(&r->encoder, r->set->vocabulary, &r->record, error));
    for (size_t i = 0; i < r->encoder.sites.size; i++) {
        uint32_t word = r->encoder.sites.at[i].word;
        if (word >= r->places.size)
            continue;
        if (!r->places.at[word]) {
            CTRF_TRY(CTRF_PUSH(labelled->words, word, error));
            r->places.at[word] = (uint32_t)labelled->words.size;
        }
        CTRF_TRY(CTRF_PUSH(labelled->uses, r->places.at[word] - 1, error));
    }
    return CTRF_PUSH(labelled->ends, (uint32_t)labelled->uses.size, error);
}

static ctrf_status_t read_all(reader *r, const ctrf_examples *examples, const ctrf_strings *names,
                              ctrf_labelled *labelled, ctrf_error_t *error) {
    CTRF_TRY(ctrf_corpus_create(&r->corpus, error));
    CTRF_TRY(CTRF_ZEROED(labelled->labels, examples->ends.size * labelled->names, error));
    for (size_t example = 0; example < examples->ends.size; example++) {
        ctrf_example_end start = ctrf_example_start(examples, example),
                         end = examples->ends.at[example];
        CTRF_TRY(ctrf_corpus_add_text(r->corpus, examples->texts.at + start.text,
                                      end.text - start.text, error));
        CTRF_TRY(add_words(r, example, labelled, error));
        for (size_t i = start.labels; i < end.labels; i++) {
            uint32_t name = ctrf_strings_translate(&examples->names, examples->labels.at[i], names);
            if (name == CTRF_NONE || labelled->labels.at[example * labelled->names + name])
                continue;
            labelled->labels.at[example * labelled->names + name] = true;
            labelled->counts.at[name]++;
        }
        CTRF_TRY(ctrf_pool_report(r->set->pool, error));
    }
    return CTRF_OK;
}

static ctrf_status_t check_names(const ctrf_examples *examples, const ctrf_strings *names,
                                 ctrf_bytes *warning, ctrf_error_t *error) {
    size_t strangers = 0, first = 0, all = ctrf_strings_size(&examples->names);
    for (size_t i = all; i-- > 0;) {
        if (ctrf_strings_translate(&examples->names, i, names) == CTRF_NONE) {
            strangers++;
            first = i;
        }
    }
    if (strangers == all)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT, "no example has a topic that seed_words names");
    return strangers
               ? ctrf_warn(warning, error,
                           "seed_words lacks %zu of the examples' topics, such as '%.100s', so "
                           "those labels were left out.",
                           strangers, ctrf_strings_get(&examples->names, first, NULL))
               : CTRF_OK;
}

ctrf_status_t ctrf_labelled_read(ctrf_labelled *labelled, const ctrf_training_set *set,
                                 const ctrf_examples *examples, const ctrf_strings *names,
                                 size_t words, ctrf_bytes *warning, ctrf_error_t *error) {
    labelled->names = ctrf_strings_size(names);
    CTRF_TRY(CTRF_ZEROED(labelled->counts, labelled->names, error));
    if (!examples->ends.size)
        return CTRF_OK;
    CTRF_TRY(check_names(examples, names, warning, error));
    reader r = {.set = set};
    CTRF_TRY(CTRF_ZEROED(r.places, words, error));
    ctrf_status_t status = read_all(&r, examples, names, labelled, error);
    ctrf_corpus_free(r.corpus);
    ctrf_encoder_free(&r.encoder);
    CTRF_FREE_ALL(r.record.at, r.places.at);
    return status;
}

/* A word scores its uses under the name, times the square of their share of all its uses. */
ctrf_status_t ctrf_labelled_keywords(const ctrf_labelled *labelled, size_t name, ctrf_best *best,
                                     ctrf_error_t *error) {
    struct {
        uint32_t named, all;
    } * uses;
    CTRF_TRY(CTRF_NEW(uses, labelled->words.size, error));
    for (size_t example = 0, i = 0; example < labelled->ends.size; example++) {
        for (; i < labelled->ends.at[example]; i++) {
            uses[labelled->uses.at[i]].named +=
                labelled->labels.at[example * labelled->names + name];
            uses[labelled->uses.at[i]].all++;
        }
    }
    ctrf_status_t status = CTRF_OK;
    for (size_t place = 0; place < labelled->words.size && status == CTRF_OK; place++) {
        double named = uses[place].named, chance = named / (uses[place].all + OTHER_USES);
        if (chance >= LEAST_CHANCE)
            status = ctrf_best_offer(best, named * chance * chance, place, error);
    }
    free(uses);
    return status;
}
