#include "fit/readout/priors.h"

#include "platform/libc.h"

/* Words, each with two terms, may take this part of a model's cells. The rest is for pairs. */
enum { CELLS_PER_WORD = 3 };

void ctrf_priors_free(ctrf_priors *priors) {
    if (!priors)
        return;
    ctrf_lexicon_free(&priors->lexicon);
    ctrf_strings_free(&priors->graded);
    CTRF_FREE_ALL(priors->grades.at, priors);
}

static ctrf_status_t read_grades(ctrf_priors *priors, ctrf_error_t *error) {
    for (const char *line = ctrf_builtin_grades(); *line; line += strcspn(line, "\n") + 1) {
        if (*line == '#')
            continue;
        char *word;
        float grade = (float)ctrf_strtod(line, &word);
        for (size_t length; *word++ == ' '; word += length) {
            length = strcspn(word, " \n");
            CTRF_TRY(ctrf_strings_add(&priors->graded, word, length, NULL, error));
            if (priors->grades.size < ctrf_strings_size(&priors->graded))
                CTRF_TRY(CTRF_PUSH(priors->grades, grade, error));
        }
    }
    return CTRF_OK;
}

float ctrf_prior_grade(const ctrf_priors *priors, const char *word, size_t length) {
    uint32_t number = ctrf_find_folded(&priors->graded, word, length);
    return number == CTRF_NONE ? ctrf_lexicon_sign(&priors->lexicon, word, length)
                               : priors->grades.at[number];
}

static ctrf_status_t add_words(ctrf_model_t *model, const ctrf_strings *from, ctrf_error_t *error) {
    ctrf_strings *words = &model->vocabulary.words;
    size_t room = CTRF_MAX_MODEL_CELLS / CELLS_PER_WORD / CTRF_MAX(model->readout.outputs.size, 2);
    room = CTRF_MIN(room, CTRF_UNKNOWN_WORD / 2);
    for (size_t i = 0; i < ctrf_strings_size(from) && ctrf_strings_size(words) < room; i++) {
        size_t length;
        const char *word = ctrf_strings_get(from, i, &length);
        CTRF_TRY(ctrf_strings_add(words, word, length, NULL, error));
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_priors_create(ctrf_model_t *model, const ctrf_model_t *prior,
                                 ctrf_priors **created, ctrf_error_t *error) {
    CTRF_TRY(CTRF_NEW(*created, 1, error));
    ctrf_priors *priors = *created;
    bool weighted = ctrf_readout_has(&model->readout, CTRF_BLOCK_WORDS);
    if (prior && !weighted)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "a prior model is a prior for word weights, which need responses or "
                         "labels and the option word_weights");
    priors->model = prior;
    CTRF_TRY(ctrf_model_lexicon(model, &priors->lexicon, error));
    bool suits = ctrf_strings_size(&priors->lexicon.words);
    priors->builtin = suits && weighted && ctrf_has_builtin_lexicon(model) &&
                      ctrf_model_settings(model)->builtin_priors;
    if (priors->builtin)
        CTRF_TRY(read_grades(priors, error));
    if (suits || prior) {
        CTRF_TRY(add_words(model, &model->pipeline.denying_words, error));
        CTRF_TRY(add_words(model, &model->pipeline.contrast_words, error));
    }
    CTRF_TRY(add_words(model, &priors->lexicon.words, error));
    CTRF_TRY(add_words(model, &priors->graded, error));
    return prior ? add_words(model, &prior->vocabulary.words, error) : CTRF_OK;
}
