/* Options: their text as the user gave it, and the typed settings that follow. */
#ifndef CTRF_BASE_OPTIONS_H
#define CTRF_BASE_OPTIONS_H

#include "base/cluster.h"
#include "base/examples.h"

/* The numbers of a choice follow its range in the table. */
enum { CTRF_PRESET_DEFAULT, CTRF_PRESET_PAPER };
enum { CTRF_LINKS_NONE, CTRF_LINKS_FEATURES, CTRF_LINKS_NEIGHBOURS };
enum { CTRF_CORRELATED_NONE, CTRF_CORRELATED_DEFAULT, CTRF_CORRELATED_ALL };
enum { CTRF_START_CONTEXTS, CTRF_START_RESPONSE };
enum { CTRF_CLASS_WEIGHTS_NONE, CTRF_CLASS_WEIGHTS_BALANCED };
enum { CTRF_WARM_AUTO, CTRF_WARM_ALL, CTRF_WARM_NEW };
enum { CTRF_DETAIL_NONE, CTRF_DETAIL_TOKENS, CTRF_DETAIL_FULL };

typedef struct {
    size_t preset;
    size_t topics; /* 0 for "auto" */
    size_t seed;
    bool log_response;

    size_t text_rules;
    bool fold_case, mask_private;
    size_t min_count, max_words, max_bigrams;
    const char *stop_words, *denying_words, *denying_words_after, *contrast_words;
    const char *polarity_lexicon;
    bool learned_stop_words, english_features;

    size_t links, correlated;
    double link_strength, background, background_power, smoothing;
    const char *seed_words, *vectors;
    size_t start;
    bool anchored;
    double feedback;
    size_t max_rounds, evaluations;
    double tolerance;

    bool word_weights, learned_polarity, builtin_priors, feature_counts, bounded;
    double penalty, epsilon;
    size_t class_weights;
    const char *missing_values;
    bool keep_copies, check_ratings;
    const char *text_columns, *rating_order, *input_form;

    size_t threads, memory_mb;
    const char *scratch_directory, *checkpoint;
    double checkpoint_seconds;
    size_t warm_documents, detail;
    bool mentions;
    double interval;
} ctrf_settings;

/* A row of the table. */
typedef struct {
    const char *key;
    size_t offset; /* in ctrf_settings */
    enum { CTRF_INTEGER, CTRF_REAL, CTRF_BOOLEAN, CTRF_CHOICE, CTRF_TEXT } type;
    bool kept; /* shapes the model, which therefore records it */
    const char *range, *standard;
    const char *paper; /* NULL if the same as `standard` */
    const char *help;
    /* The value for a model that was saved before the option existed; NULL if the default does what
     * was done then. Set it before changing the default of an option that a release lacks. */
    const char *absent;
} ctrf_option;

enum { CTRF_MOST_OPTIONS = 96 };
extern const ctrf_option ctrf_option_table[];
extern const size_t ctrf_option_table_size;
#define CTRF_OPTION_COUNT ctrf_option_table_size

struct ctrf_options {
    char *given[CTRF_MOST_OPTIONS]; /* NULL where the default holds */
    ctrf_settings settings;
    ctrf_progress_fn progress;
    void *progress_user;
    const ctrf_model_t *start, *prior;
    ctrf_cluster cluster;
    ctrf_examples examples;
};

/* `options`, or the defaults if it is NULL. */
const ctrf_options_t *ctrf_options_or_default(const ctrf_options_t *options);

/* The row of a key, or CTRF_OPTION_COUNT. */
size_t ctrf_option_find(const char *key);

/* Reading a model: sets one option that it kept, and at the end gives the rest their values. */
ctrf_status_t ctrf_options_restore(ctrf_options_t *options, const char *key, const char *value,
                                   ctrf_error_t *error);
ctrf_status_t ctrf_options_complete(ctrf_options_t *options, ctrf_error_t *error);

/* The value in force, as text. */
const char *ctrf_options_text(const ctrf_options_t *options, size_t row);

#endif
