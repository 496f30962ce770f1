/* ctrf: Conditional Topic Random Fields (Zhu and Xing, ICML 2010).
 *
 * This header is the whole public API and its reference. It is valid C99 and C++.
 *
 * Conventions
 * - A call that can fail returns a status and, if `error` is not NULL, describes the failure there.
 *   After a failure its arguments are as they were and any handle it would have made is NULL.
 * - A getter never fails: for a NULL handle or an index out of range it gives 0, NULL or NaN. A
 *   pointer from a getter belongs to the handle, and lasts until the handle changes or is freed.
 * - Text is UTF-8 with a length, and may hold any bytes. Names, keys and paths end with NUL.
 * - Indices start at 0, in messages too. Matrices are flat, row after row.
 * - Any number of threads may use one handle through const pointers. A call that takes a non-const
 *   handle needs it alone. Callbacks run on the thread that made the call.
 * - libctrf has every function. libctrf-score has all but ctrf_fit_mle and ctrf_fit_maxmargin.
 * - The library never prints, exits, installs a handler or changes a process-wide setting.
 */
#ifndef CTRF_CTRF_H
#define CTRF_CTRF_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef CTRF_BUILDING /* set by the library's own build */
#define CTRF_API __attribute__((visibility("default")))
#else
#define CTRF_API
#endif

#define CTRF_VERSION "0.2.0"

/* The version of the library that is running. */
CTRF_API const char *ctrf_version(void);

/* ---- Errors ---------------------------------------------------------------------------------- */

typedef int32_t ctrf_status_t;
enum {
    CTRF_OK = 0,
    CTRF_ERROR_ARGUMENT = 1,  /* NULL, a bad option, or a call in the wrong state */
    CTRF_ERROR_INPUT = 2,     /* documents or responses that cannot be used */
    CTRF_ERROR_LIMIT = 3,     /* input past a limit below */
    CTRF_ERROR_MEMORY = 4,    /* no memory to be had */
    CTRF_ERROR_IO = 5,        /* a file could not be read or written */
    CTRF_ERROR_FORMAT = 6,    /* not a model, or a damaged one */
    CTRF_ERROR_VERSION = 7,   /* a model in a newer format */
    CTRF_ERROR_CANCELLED = 8, /* the progress callback asked to stop */
    CTRF_ERROR_CALLBACK = 9,  /* a source or cluster callback failed, or another rank did */
    CTRF_ERROR_NUMERIC = 10   /* the fit reached values that are not finite */
};

/* Owned by the caller, and written only on failure. Its layout never changes. */
typedef struct ctrf_error {
    ctrf_status_t status;
    char message[508]; /* the place, the value and the rule */
} ctrf_error_t;

/* A few words on a status. */
CTRF_API const char *ctrf_status_name(ctrf_status_t status);

/* The number of the document that an error is about, or -1. If `cause` is not NULL, it gets the
 * message without that number, so that you can name the document in your own way. */
CTRF_API int64_t ctrf_error_document(const ctrf_error_t *error, const char **cause);

#define CTRF_MAX_TOPICS 1024
#define CTRF_MAX_FEATURES 4096  /* distinct feature names */
#define CTRF_MAX_OUTPUTS 1024   /* responses, or classes */
#define CTRF_MAX_NAME_BYTES 127 /* of a topic's new name */
#define CTRF_MAX_DOCUMENTS 2147483647
#define CTRF_MAX_DOCUMENT_BYTES 16777216
#define CTRF_MAX_DOCUMENT_TOKENS 1048576
#define CTRF_MAX_DOCUMENT_CELLS 67108864 /* a document's tokens times topics, or times features */
/* Words times topics; features times topics squared; and word weights times outputs, within which
 * a fit keeps fewer pairs of words if it has to. */
#define CTRF_MAX_MODEL_CELLS 67108864
#define CTRF_MAX_SUMMARY_CELLS 1073741824 /* a summary's groups times topics */

typedef struct ctrf_options ctrf_options_t;
typedef struct ctrf_corpus ctrf_corpus_t;
typedef struct ctrf_model ctrf_model_t;
typedef struct ctrf_result ctrf_result_t;
typedef struct ctrf_summary ctrf_summary_t;
typedef struct ctrf_figures ctrf_figures_t;

/* ---- Options --------------------------------------------------------------------------------- */

/* Wherever a call takes options, NULL means the defaults. */
CTRF_API ctrf_status_t ctrf_options_create(ctrf_options_t **options, ctrf_error_t *error);
CTRF_API void ctrf_options_free(ctrf_options_t *options);

/* An unknown key or a value out of range is an error. Numbers use a decimal point in any locale.
 * "preset" changes the defaults of other keys, never a value that was set. */
CTRF_API ctrf_status_t ctrf_options_set(ctrf_options_t *options, const char *key, const char *value,
                                        ctrf_error_t *error);

/* The most threads that a call will use: the option "threads" or, where that is 0, the cores that
 * affinity and cgroup quota allow. For callers that spread batches over threads of their own. */
CTRF_API size_t ctrf_options_thread_count(const ctrf_options_t *options);

/* The table of options, for help texts and bindings. */
enum {
    CTRF_OPTION_KEY = 0,
    CTRF_OPTION_TYPE = 1,  /* "integer", "real", "boolean", "choice" or "text" */
    CTRF_OPTION_RANGE = 2, /* "1..1024", "default|paper", or "" */
    CTRF_OPTION_DEFAULT = 3,
    CTRF_OPTION_PAPER_DEFAULT = 4, /* the default under preset "paper" */
    CTRF_OPTION_HELP = 5
};
CTRF_API size_t ctrf_option_count(void);
CTRF_API const char *ctrf_option_describe(size_t option, int32_t field);

/* Called several times a second during long calls. `stage` says what is under way and `fraction`
 * estimates the share of the whole call that is done. Return nonzero to cancel. */
typedef int32_t (*ctrf_progress_fn)(void *user, const char *stage, double fraction);
CTRF_API ctrf_status_t ctrf_options_set_progress(ctrf_options_t *options, ctrf_progress_fn progress,
                                                 void *user, ctrf_error_t *error);

/* Starts fits from `model`, which must outlive them; NULL starts afresh. Words and features are
 * matched by name, new ones are taken in, and topics keep their number and names. Options that are
 * not set take the values that `model` was fitted with. Give the fit all or nearly all of the
 * model's documents, with any new ones, or the new ones alone. The model knows its own, in any
 * order. Given only a part of them, the fit fails unless the option "warm_documents" says what is
 * meant. A model written by the option "checkpoint" resumes its own fit, and no other. */
CTRF_API ctrf_status_t ctrf_options_set_start(ctrf_options_t *options, const ctrf_model_t *model,
                                              ctrf_error_t *error);

/* Gives fits `model`, which must outlive them, as a prior for their word weights; NULL gives none.
 * It may be of other goods, on any scale or with classes. It counts as much as held-out documents
 * support, which helps most below a few thousand. The new model holds its words. */
CTRF_API ctrf_status_t ctrf_options_set_prior(ctrf_options_t *options, const ctrf_model_t *model,
                                              ctrf_error_t *error);

/* Adds a sentence that teaches a fit's named topics: it mentions these `count` topics, and no
 * other. A few hundred help, and those that mention none count too. If the option "seed_words" is
 * empty, the examples' names are the named topics, in the order of their first use. The options
 * keep a copy; the model keeps only what it learned. */
CTRF_API ctrf_status_t ctrf_options_add_example(ctrf_options_t *options, const char *text,
                                                size_t length, const char *const *topics,
                                                size_t count, ctrf_error_t *error);

/* One fit over several processes: each calls the same fit function with the same options on its own
 * documents, and each receives the same model. If one fails or cancels, all return an error.
 * Both callbacks return 0 on success. `allreduce` replaces `count` floats (`width` 4) or doubles
 * (`width` 8) by their sums over all ranks. `allgather` puts each rank's `bytes` bytes into
 * `received`, in the order of ranks. No call moves more than 2^30 bytes from one rank. */
typedef int32_t (*ctrf_allreduce_fn)(void *user, void *values, size_t count, size_t width);
typedef int32_t (*ctrf_allgather_fn)(void *user, const void *sent, size_t bytes, void *received);
CTRF_API ctrf_status_t ctrf_options_set_cluster(ctrf_options_t *options, int32_t rank, int32_t size,
                                                ctrf_allreduce_fn allreduce,
                                                ctrf_allgather_fn allgather, void *user,
                                                ctrf_error_t *error);

/* ---- Documents ------------------------------------------------------------------------------- */

/* A corpus copies what it is given. Add a document, then its features and responses. */
CTRF_API ctrf_status_t ctrf_corpus_create(ctrf_corpus_t **corpus, ctrf_error_t *error);
CTRF_API void ctrf_corpus_free(ctrf_corpus_t *corpus);

/* Removes the documents and keeps the memory, so that a reused corpus allocates nothing. */
CTRF_API void ctrf_corpus_clear(ctrf_corpus_t *corpus);
CTRF_API size_t ctrf_corpus_size(const ctrf_corpus_t *corpus);

/* A corpus that is read piece by piece, for fits larger than memory; only the fit functions take
 * one. `read` adds the next few documents (a thousand is a good number) to the empty `batch`, and
 * none at the end. `rewind` is called before each pass. Every pass must give the same documents.
 * Both return 0 on success. */
typedef int32_t (*ctrf_read_fn)(void *user, ctrf_corpus_t *batch);
typedef int32_t (*ctrf_rewind_fn)(void *user);
CTRF_API ctrf_status_t ctrf_corpus_create_streamed(ctrf_read_fn read, ctrf_rewind_fn rewind,
                                                   void *user, ctrf_corpus_t **corpus,
                                                   ctrf_error_t *error);

/* One document of raw text. */
CTRF_API ctrf_status_t ctrf_corpus_add_text(ctrf_corpus_t *corpus, const char *text, size_t length,
                                            ctrf_error_t *error);

/* `count` documents: text i is bytes[offsets[i]] up to bytes[offsets[i + 1]]. */
CTRF_API ctrf_status_t ctrf_corpus_add_texts(ctrf_corpus_t *corpus, const char *bytes,
                                             const size_t *offsets, size_t count,
                                             ctrf_error_t *error);

/* `count` documents of `parts` texts each, such as a title and a body, laid out as above and
 * document after document. The parts that are not blank are joined by a blank line. */
CTRF_API ctrf_status_t ctrf_corpus_add_joined_texts(ctrf_corpus_t *corpus, const char *bytes,
                                                    const size_t *offsets, size_t count,
                                                    size_t parts, ctrf_error_t *error);

/* One document of the caller's own `count` tokens, laid out like texts above. A nonzero
 * sentence_starts[i] opens a sentence at token i; NULL makes one sentence. Case folding, stop words
 * and the minimum count apply as they do to text; the built-in English features do not. */
CTRF_API ctrf_status_t ctrf_corpus_add_tokens(ctrf_corpus_t *corpus, const char *bytes,
                                              const size_t *offsets, const uint8_t *sentence_starts,
                                              size_t count, ctrf_error_t *error);

/* One bag of words: word i occurs occurrences[i] times. It has no links and no bigrams. */
CTRF_API ctrf_status_t ctrf_corpus_add_counts(ctrf_corpus_t *corpus, const char *bytes,
                                              const size_t *offsets, const uint32_t *occurrences,
                                              size_t count, ctrf_error_t *error);

enum {
    CTRF_FEATURE_TOKEN = 0,   /* one value a token */
    CTRF_FEATURE_LINK = 1,    /* one value a token, for its link to the next in the sentence */
    CTRF_FEATURE_DOCUMENT = 2 /* one value */
};

/* Gives the newest document a feature. Token and link features need ctrf_corpus_add_tokens, and 0
 * means absent. A document without some document feature counts as average in it (as 0 if the
 * feature is only ever 0 or 1). Values must be finite; the fit standardises them. */
CTRF_API ctrf_status_t ctrf_corpus_add_feature(ctrf_corpus_t *corpus, int32_t kind,
                                               const char *name, const float *values, size_t count,
                                               ctrf_error_t *error);

/* Gives the document feature `name` to `count` documents from `first` on; NaN means missing. */
CTRF_API ctrf_status_t ctrf_corpus_set_numbers(ctrf_corpus_t *corpus, const char *name,
                                               size_t first, const float *values, size_t count,
                                               ctrf_error_t *error);

/* The same for a column of categories, laid out like texts; a blank one is missing. Each becomes
 * the feature "name=value" with the value 1, as ctrf_category_spell spells it. A model that holds
 * another spelling of it matches too. */
CTRF_API ctrf_status_t ctrf_corpus_set_categories(ctrf_corpus_t *corpus, const char *name,
                                                  size_t first, const char *bytes,
                                                  const size_t *offsets, size_t count,
                                                  ctrf_error_t *error);

/* A category's one spelling: no space around it, "true" and "false" in lower case, and 2.0 as 2.
 * Returns its length. If `spelled` is not NULL, it then points into `value` or at a constant. */
CTRF_API size_t ctrf_category_spell(const char *value, size_t length, const char **spelled);

/* Sets the response `name` of `count` documents from `first` on; NaN means missing. Several names
 * make several responses. A corpus has responses or labels, not both. */
CTRF_API ctrf_status_t ctrf_corpus_set_responses(ctrf_corpus_t *corpus, const char *name,
                                                 size_t first, const double *values, size_t count,
                                                 ctrf_error_t *error);

/* Sets a document's class. */
CTRF_API ctrf_status_t ctrf_corpus_set_label(ctrf_corpus_t *corpus, size_t document,
                                             const char *label, ctrf_error_t *error);

/* Sets how much `count` documents from `first` on count in fitting the responses or classes, and in
 * ctrf_evaluate's figures for them. The default is 1, and only ratios matter. A document of weight
 * 0 is left out of a fit; topics count each of the others once. */
CTRF_API ctrf_status_t ctrf_corpus_set_weights(ctrf_corpus_t *corpus, size_t first,
                                               const double *weights, size_t count,
                                               ctrf_error_t *error);

/* Makes a corpus of the tokens, features and links that the library sees, under the settings of
 * `model` or, if that is NULL, of `options`. Stop words are left out unless the readout reads
 * them. Responses and labels are not copied; with them, it fits like the original. Without a model,
 * built-in word lists are English, and scripts without spaces are broken as ICU proposes or, in
 * libctrf-score, not into words. */
CTRF_API ctrf_status_t ctrf_corpus_annotate(const ctrf_corpus_t *corpus, const ctrf_model_t *model,
                                            const ctrf_options_t *options,
                                            ctrf_corpus_t **annotated, ctrf_error_t *error);

/* The bytes that a document's spans refer to: its text, or its own tokens laid end to end. No NUL
 * follows them. */
CTRF_API const char *ctrf_corpus_text(const ctrf_corpus_t *corpus, size_t document, size_t *length);

/* Reading back a document of tokens. A document of raw text has none until it is annotated. */
CTRF_API size_t ctrf_corpus_token_count(const ctrf_corpus_t *corpus, size_t document);
CTRF_API const char *ctrf_corpus_token(const ctrf_corpus_t *corpus, size_t document, size_t token,
                                       size_t *length);
CTRF_API const uint8_t *ctrf_corpus_sentence_starts(const ctrf_corpus_t *corpus, size_t document);
CTRF_API size_t ctrf_corpus_feature_count(const ctrf_corpus_t *corpus, size_t document);

/* The values of the document's feature number `feature`, with its name and kind. */
CTRF_API const float *ctrf_corpus_feature(const ctrf_corpus_t *corpus, size_t document,
                                          size_t feature, const char **name, int32_t *kind);

/* ---- Fitting --------------------------------------------------------------------------------- */

/* By maximum likelihood; unsupervised if the corpus has no responses or labels. The same documents,
 * options and seed give the same model, byte for byte, at any number of threads. */
CTRF_API ctrf_status_t ctrf_fit_mle(const ctrf_corpus_t *corpus, const ctrf_options_t *options,
                                    ctrf_model_t **model, ctrf_error_t *error);

/* By max-margin learning, which needs responses or labels. By default that changes only the
 * readout's loss. The response shapes the topics too under `feedback`, as in the paper preset. */
CTRF_API ctrf_status_t ctrf_fit_maxmargin(const ctrf_corpus_t *corpus,
                                          const ctrf_options_t *options, ctrf_model_t **model,
                                          ctrf_error_t *error);

/* ---- Models ---------------------------------------------------------------------------------- */

/* A model never changes. Below, K is its number of topics and O its number of outputs. */
CTRF_API void ctrf_model_free(ctrf_model_t *model);

/* Saving is atomic and durable: the path holds the old file or the new one, whole. */
CTRF_API ctrf_status_t ctrf_model_save(const ctrf_model_t *model, const char *path,
                                       ctrf_error_t *error);
CTRF_API ctrf_status_t ctrf_model_load(const char *path, ctrf_model_t **model, ctrf_error_t *error);

/* The same bytes in memory. `capacity` must be at least ctrf_model_saved_size. */
CTRF_API size_t ctrf_model_saved_size(const ctrf_model_t *model);
CTRF_API ctrf_status_t ctrf_model_save_memory(const ctrf_model_t *model, void *bytes,
                                              size_t capacity, ctrf_error_t *error);
CTRF_API ctrf_status_t ctrf_model_load_memory(const void *bytes, size_t size, ctrf_model_t **model,
                                              ctrf_error_t *error);

/* The value that an option had in the fit, as text. NULL for an option that leaves no trace in the
 * model, such as "threads". */
CTRF_API const char *ctrf_model_option(const ctrf_model_t *model, const char *key);

/* 1 if that value is the library's for this model alone, and should not be passed to a fresh fit: a
 * built-in word list or lexicon as it was written out, or a setting of older text rules. Else 0. */
CTRF_API int32_t ctrf_model_option_is_builtin(const ctrf_model_t *model, const char *key);

CTRF_API size_t ctrf_model_topic_count(const ctrf_model_t *model);
/* The name given by an edit or by the option "seed_words", or else an automatic one made of the
 * topic's words. A warm start keeps it. */
CTRF_API const char *ctrf_model_topic_name(const ctrf_model_t *model, size_t topic);
/* K mean shares in the training documents. */
CTRF_API const float *ctrf_model_topic_shares(const ctrf_model_t *model);
/* K figures from 0 to 1: how like each topic the ones were that the fit found again in halves of
 * its documents. Below CTRF_STABLE, other reviews of the same kind may well give another topic. NaN
 * where it was not measured, as for a named topic. */
CTRF_API const float *ctrf_model_topic_stabilities(const ctrf_model_t *model);
#define CTRF_STABLE 0.7
/* K mean effects (see ctrf_result_effects) on one output, in a sample of the training documents. */
CTRF_API const float *ctrf_model_topic_effects(const ctrf_model_t *model, size_t output);

/* Makes a copy of `model` with topics renamed, merged or hidden. No prediction changes, nor K, nor
 * any topic's number, and a warm start keeps the edits. Each array is NULL or has K entries, of
 * which NULL or -1 changes nothing.
 * - names[k] renames topic k; "" gives it its own name again.
 * - targets[k] merges k into that topic, which then has its shares, contributions, words and
 *   mentions, in the model and in results. Merging k into k undoes that.
 * - hidden[k] is 1 or 0. A hidden topic has no mentions. It keeps its shares and contributions, so
 *   that those still add up. */
CTRF_API ctrf_status_t ctrf_model_edit_topics(const ctrf_model_t *model, const char *const *names,
                                              const int32_t *targets, const int32_t *hidden,
                                              ctrf_model_t **edited, ctrf_error_t *error);
/* The topic that one is merged into, or else itself. */
CTRF_API size_t ctrf_model_topic_target(const ctrf_model_t *model, size_t topic);
/* 1 if it is hidden or merged into another, and so is best left out of lists. */
CTRF_API int32_t ctrf_model_topic_hidden(const ctrf_model_t *model, size_t topic);
/* 1 if its name is the user's, from seed words or an edit. */
CTRF_API int32_t ctrf_model_topic_named(const ctrf_model_t *model, size_t topic);
/* `name` is a topic's name, or its number in digits. */
CTRF_API ctrf_status_t ctrf_model_find_topic(const ctrf_model_t *model, const char *name,
                                             size_t *topic, ctrf_error_t *error);

/* The words that topics are made of, seeds (which may be phrases) and then the most frequent first.
 * `length` may be NULL; NUL follows. */
CTRF_API size_t ctrf_model_word_count(const ctrf_model_t *model);
CTRF_API const char *ctrf_model_word(const ctrf_model_t *model, size_t word, size_t *length);
/* For each word, its occurrences in the training documents. */
CTRF_API const float *ctrf_model_word_frequencies(const ctrf_model_t *model);
/* Words by K: the probability of each word in each topic. */
CTRF_API const float *ctrf_model_word_probabilities(const ctrf_model_t *model);

enum {
    CTRF_RANK_PROBABLE = 0,
    CTRF_RANK_DISTINCTIVE = 1, /* probable here and rare in other topics */
    CTRF_RANK_PRAISING = 2,    /* raises the output most */
    CTRF_RANK_DAMNING = 3      /* lowers it most */
};

/* Writes up to `capacity` word numbers, best first, and their number to `found`. `output` matters
 * to the last two rankings, which need a model with word weights or learned polarity. */
CTRF_API ctrf_status_t ctrf_model_top_words(const ctrf_model_t *model, size_t topic,
                                            int32_t ranking, size_t output, uint32_t *words,
                                            size_t capacity, size_t *found, ctrf_error_t *error);

/* Feature 0 is "default", which is 1 on every token. */
CTRF_API size_t ctrf_model_feature_count(const ctrf_model_t *model);
CTRF_API const char *ctrf_model_feature_name(const ctrf_model_t *model, size_t feature);
/* A CTRF_FEATURE_ value, or -1. */
CTRF_API int32_t ctrf_model_feature_kind(const ctrf_model_t *model, size_t feature);
/* The Gaussian prior of a standardised feature's weights: K means, and K by K covariances. */
CTRF_API const float *ctrf_model_feature_mean(const ctrf_model_t *model, size_t feature);
CTRF_API const float *ctrf_model_feature_covariance(const ctrf_model_t *model, size_t feature);

enum { CTRF_TASK_UNSUPERVISED = 0, CTRF_TASK_REGRESSION = 1, CTRF_TASK_CLASSES = 2 };
CTRF_API int32_t ctrf_model_task(const ctrf_model_t *model);

/* One output for each response, in the order first seen, or for each class, sorted by label. */
CTRF_API size_t ctrf_model_output_count(const ctrf_model_t *model);
CTRF_API const char *ctrf_model_output_name(const ctrf_model_t *model, size_t output);
CTRF_API double ctrf_model_intercept(const ctrf_model_t *model, size_t output);
/* The K weights of the topic shares in an output's score: the paper's eta. */
CTRF_API const float *ctrf_model_topic_weights(const ctrf_model_t *model, size_t output);
/* The response that follows from a score, on the user's scale. */
CTRF_API double ctrf_model_link(const ctrf_model_t *model, size_t output, double score);

/* The distribution of a response in the training documents, copies aside: up to 21 rows of a lowest
 * value, a highest value and a count, in rising order. Each value has a row of its own if there is
 * room. A class has one row, with its count. A model from version 0.1 has none. */
CTRF_API size_t ctrf_model_histogram_size(const ctrf_model_t *model, size_t output);
CTRF_API const double *ctrf_model_histogram(const ctrf_model_t *model, size_t output);

/* How the fit went: "documents", of which "copies" were left out as repeats; "rounds",
 * "heldout_documents", "heldout_objective" (per word); "heldout_r2" for each response, or
 * "heldout_accuracy"; "maxmargin" (0 or 1); and the readout's "penalty", which was chosen on
 * "penalty_documents" at "penalty_loss". After an update, "added_documents" were new and gave the
 * held-out figures, and "full_fit_documents" were in the last full fit. "known_documents" were
 * passed over, if only some of the model's own were given. A full fit from a model had the share
 * "start_share" of that model's documents, and one from a checkpoint took over "resumed_rounds".
 * "lexicon_share", "vectors_share" and "prior_share" are the parts of the score that
 * the priors give. Owned by the model. */
CTRF_API const ctrf_figures_t *ctrf_model_figures(const ctrf_model_t *model);

enum {
    CTRF_STOP_CONVERGED = 0, /* the held-out score stopped improving */
    CTRF_STOP_MAX_ROUNDS = 1,
    CTRF_STOP_CHECKPOINT = 2 /* not finished: good only as the start of a fit */
};
CTRF_API int32_t ctrf_model_stop_reason(const ctrf_model_t *model);

/* Sentences for the user if the fit learned nothing, its topics collapsed or it met wild responses;
 * "" if all is well. */
CTRF_API const char *ctrf_model_warning(const ctrf_model_t *model);

/* ---- Inference ------------------------------------------------------------------------------- */

/* A result is also the workspace of inference. Keep one for each calling thread: once it has seen
 * documents as large, inference on one thread allocates nothing. A workspace that a very long
 * document has grown past about 32 MB is freed when the call ends. */
CTRF_API ctrf_status_t ctrf_result_create(ctrf_result_t **result, ctrf_error_t *error);
CTRF_API void ctrf_result_free(ctrf_result_t *result);

/* Fills `result` with one entry for each of the D documents, in order. A document scores the same
 * alone or in a batch; its responses are not read. One that cannot be read gets a status of its own
 * and the result of an empty document, and the call succeeds. After a failure `result` is empty.
 * The options that matter are "threads", "detail", "mentions", "interval" and the progress
 * callback. */
CTRF_API ctrf_status_t ctrf_infer(const ctrf_model_t *model, const ctrf_corpus_t *corpus,
                                  const ctrf_options_t *options, ctrf_result_t *result,
                                  ctrf_error_t *error);

CTRF_API size_t ctrf_result_size(const ctrf_result_t *result);
/* D statuses, and what went wrong with one document, or "". */
CTRF_API const ctrf_status_t *ctrf_result_statuses(const ctrf_result_t *result);
CTRF_API const char *ctrf_result_message(const ctrf_result_t *result, size_t document);
/* D counts of the words, numbers and emoji that the model knows. At 0 the rest follows only from
 * the model's prior and any document features. */
CTRF_API const uint32_t *ctrf_result_known_words(const ctrf_result_t *result);
/* D counts of the document features that the model never saw, such as a new category;
 * they are left out of its score. Then the name of one of them, such as "hotel=West". */
CTRF_API const uint32_t *ctrf_result_unseen_counts(const ctrf_result_t *result);
CTRF_API const char *ctrf_result_unseen_feature(const ctrf_result_t *result, size_t document,
                                                size_t feature);
/* D by K topic shares. */
CTRF_API const float *ctrf_result_topics(const ctrf_result_t *result);
/* D values of the variational objective. Compare models by ctrf_evaluate, never by this. */
CTRF_API const double *ctrf_result_objectives(const ctrf_result_t *result);

/* D by O: each response on the user's scale, or each class's probability. */
CTRF_API const double *ctrf_result_predictions(const ctrf_result_t *result);
/* D numbers of the most probable class; NULL for other tasks. */
CTRF_API const uint32_t *ctrf_result_classes(const ctrf_result_t *result);
/* D by O by 2: the ends of each response's prediction interval; NULL for other tasks. */
CTRF_API const double *ctrf_result_intervals(const ctrf_result_t *result);
/* D by O scores. A response is ctrf_model_link of its score; probabilities are their softmax. */
CTRF_API const double *ctrf_result_scores(const ctrf_result_t *result);
/* D by O by K: with the intercept, an output's K contributions add up to its score. */
CTRF_API const double *ctrf_result_contributions(const ctrf_result_t *result);
/* D by O by K: the contributions in the response's own units, such as stars. They add up to the
 * prediction less the link of the intercept. For classes they equal the contributions. */
CTRF_API const double *ctrf_result_effects(const ctrf_result_t *result);

/* Sentiment runs from -1, blame, to 1, praise. 0 is neutral, however skewed the ratings were.
 * Polarity is its sign, or neutral where it is too faint to tell. It comes from the polarity
 * lexicon and from those responses or classes that are about sentiment, so there is one for all
 * outputs. With neither, as in an unsupervised model of French, it is 0. */
enum { CTRF_POLARITY_NEGATIVE = -1, CTRF_POLARITY_NEUTRAL = 0, CTRF_POLARITY_POSITIVE = 1 };

/* With "mentions": one document's M stretches of text that are about a topic, in the order of the
 * text. Each lies within one sentence, which may have several, or none. */
CTRF_API size_t ctrf_result_mention_count(const ctrf_result_t *result, size_t document);
/* M by 2: spans, as for tokens below. */
CTRF_API const uint32_t *ctrf_result_mention_spans(const ctrf_result_t *result, size_t document);
CTRF_API const uint32_t *ctrf_result_mention_topics(const ctrf_result_t *result, size_t document);
CTRF_API const float *ctrf_result_mention_sentiments(const ctrf_result_t *result, size_t document);
CTRF_API const int32_t *ctrf_result_mention_polarities(const ctrf_result_t *result,
                                                       size_t document);
/* M by O: the sum of the contributions of the span's tokens. */
CTRF_API const float *ctrf_result_mention_contributions(const ctrf_result_t *result,
                                                        size_t document);
/* From 0 to 1: how surely each span is on its topic. */
CTRF_API const float *ctrf_result_mention_confidences(const ctrf_result_t *result, size_t document);

/* With "detail" at "tokens" or "full": one document's N tokens and S sentences. A span is the byte
 * offsets of a start and an end in the text; for own tokens, in their bytes laid end to end. */
CTRF_API size_t ctrf_result_token_count(const ctrf_result_t *result, size_t document);
CTRF_API const uint32_t *ctrf_result_token_spans(const ctrf_result_t *result, size_t document);
/* N most probable topics. A stop word or rare word follows the nearest modelled word. */
CTRF_API const uint32_t *ctrf_result_token_topics(const ctrf_result_t *result, size_t document);
/* N by O; over the tokens they add up to the score less the intercept. */
CTRF_API const float *ctrf_result_token_contributions(const ctrf_result_t *result, size_t document);
CTRF_API size_t ctrf_result_sentence_count(const ctrf_result_t *result, size_t document);
CTRF_API const uint32_t *ctrf_result_sentence_spans(const ctrf_result_t *result, size_t document);
CTRF_API const uint32_t *ctrf_result_sentence_topics(const ctrf_result_t *result, size_t document);
/* S by O. */
CTRF_API const float *ctrf_result_sentence_contributions(const ctrf_result_t *result,
                                                         size_t document);
CTRF_API const float *ctrf_result_sentence_sentiments(const ctrf_result_t *result, size_t document);
CTRF_API const int32_t *ctrf_result_sentence_polarities(const ctrf_result_t *result,
                                                        size_t document);

/* With "detail" at "full": N by K topic posteriors, and for each of the model's features the K
 * posterior means of its weights in this document. */
CTRF_API const float *ctrf_result_token_posteriors(const ctrf_result_t *result, size_t document);
CTRF_API const float *ctrf_result_feature_weights(const ctrf_result_t *result, size_t document);

/* One array of tokens, sentences or mentions for all documents, end to end, so that a binding needs
 * no call for each document. `array` is its getter's name without "ctrf_result_", such as
 * "token_spans"; "token_count" and the like give D uint32_t. `values` has room for `capacity`
 * values of 4 bytes. Given the `corpus` that was scored, spans count Unicode characters; with NULL,
 * bytes. */
CTRF_API ctrf_status_t ctrf_result_gather(const ctrf_result_t *result, const char *array,
                                          const ctrf_corpus_t *corpus, void *values,
                                          size_t capacity, ctrf_error_t *error);

/* A topic's best sentences in a result with token detail, under CTRF_RANK_PRAISING, _DAMNING or
 * _PROBABLE (the most typical). Writes up to `capacity` pairs of a document and a sentence. No two
 * have the same words. */
CTRF_API ctrf_status_t ctrf_result_top_sentences(const ctrf_result_t *result, size_t topic,
                                                 int32_t ranking, size_t output, uint32_t *pairs,
                                                 size_t capacity, size_t *found,
                                                 ctrf_error_t *error);

/* ---- Summaries ------------------------------------------------------------------------------- */

/* A summary pools the mentions of many reviews: overall, in groups and in periods. Its memory grows
 * with the groups and periods, not with the reviews. Add batches, call ctrf_summary_analyze, then
 * read. docs/summary.md gives the methods.
 *
 * Costs and mean predictions are of response `output`; give 0 for a model without responses.
 * `period` is "day", "week", "month", "quarter" or "year"; NULL or "auto" suits it to the span. */
CTRF_API ctrf_status_t ctrf_summary_create(const ctrf_model_t *model, size_t output,
                                           const char *period, ctrf_summary_t **summary,
                                           ctrf_error_t *error);
CTRF_API void ctrf_summary_free(ctrf_summary_t *summary);

/* Adds the D documents of `corpus`. `result` is theirs under `model`, with the option "mentions".
 * `groups` is NULL or D names, of which NULL or "" is in no group; each is kept as
 * ctrf_category_spell spells it. `times` is NULL or D Unix times in seconds, of which NaN is in no
 * period. Empty documents, and those with a status of their own, are left out. */
CTRF_API ctrf_status_t ctrf_summary_add(ctrf_summary_t *summary, const ctrf_model_t *model,
                                        const ctrf_corpus_t *corpus, const ctrf_result_t *result,
                                        const char *const *groups, const double *times,
                                        ctrf_error_t *error);

/* Adds the reviews of `other`, which was created with the same model, output and period. */
CTRF_API ctrf_status_t ctrf_summary_merge(ctrf_summary_t *summary, const ctrf_summary_t *other,
                                          ctrf_error_t *error);

/* As for models. A loaded summary needs its model only to take more reviews. It holds quotes. */
CTRF_API ctrf_status_t ctrf_summary_save(const ctrf_summary_t *summary, const char *path,
                                         ctrf_error_t *error);
CTRF_API ctrf_status_t ctrf_summary_load(const char *path, ctrf_summary_t **summary,
                                         ctrf_error_t *error);
CTRF_API size_t ctrf_summary_saved_size(const ctrf_summary_t *summary);
CTRF_API ctrf_status_t ctrf_summary_save_memory(const ctrf_summary_t *summary, void *bytes,
                                                size_t capacity, ctrf_error_t *error);
CTRF_API ctrf_status_t ctrf_summary_load_memory(const void *bytes, size_t size,
                                                ctrf_summary_t **summary, ctrf_error_t *error);

/* Reads `count` dates into Unix times: ISO 8601, Unix times in seconds or finer, dates with a
 * month's name, and numbers such as 25/3/2020. NULL, "" and the likes of "NA" give NaN.
 * `order` starts as CTRF_DATES_UNKNOWN or the user's choice, and keeps what the dates have shown
 * for the next call. If they leave day and month open, that is an error, which leaves it as it is.
 * After an error, `failed` (which may be NULL) is the number of the date at fault. */
enum { CTRF_DATES_UNKNOWN = 0, CTRF_DATES_DMY = 1, CTRF_DATES_MDY = 2, CTRF_DATES_YMD = 3 };
CTRF_API ctrf_status_t ctrf_parse_times(const char *const *dates, size_t count, int32_t *order,
                                        double *times, size_t *failed, ctrf_error_t *error);

/* The order that a format such as "dmy", "MM/DD/YYYY" or "%d.%m.%y" gives, or _UNKNOWN. */
CTRF_API int32_t ctrf_date_order(const char *format);

/* The model's K topics. A hidden one has no mentions. */
CTRF_API size_t ctrf_summary_topic_count(const ctrf_summary_t *summary);
CTRF_API const char *ctrf_summary_topic_name(const ctrf_summary_t *summary, size_t topic);
CTRF_API int32_t ctrf_summary_topic_hidden(const ctrf_summary_t *summary, size_t topic);

/* Orders the groups, chooses the period and estimates the shrinkage. The calls below find nothing
 * until this is called, nor after more reviews are added until it is called again. */
CTRF_API ctrf_status_t ctrf_summary_analyze(ctrf_summary_t *summary, ctrf_error_t *error);

/* Like ctrf_model_topic_shares and ctrf_model_topic_effects, but over the summary's reviews. A
 * class's effects are over those that were put in it. */
CTRF_API const float *ctrf_summary_topic_shares(const ctrf_summary_t *summary);
CTRF_API const float *ctrf_summary_topic_effects(const ctrf_summary_t *summary, size_t output);

/* "day", "week", "month", "quarter" or "year". Days are those of UTC, and weeks open on Monday. */
CTRF_API const char *ctrf_summary_period(const ctrf_summary_t *summary);

/* A part is a set of reviews, known by its kind and its number. */
enum {
    CTRF_PART_ALL = 0,   /* there is one, number 0 */
    CTRF_PART_GROUP = 1, /* the largest first, then by name */
    CTRF_PART_PERIOD = 2 /* those with reviews, in order: "2020-03-30", "2020-03", "2020-Q1" */
};
CTRF_API size_t ctrf_summary_part_count(const ctrf_summary_t *summary, int32_t kind);
CTRF_API const char *ctrf_summary_part_name(const ctrf_summary_t *summary, int32_t kind,
                                            size_t part);
CTRF_API ctrf_status_t ctrf_summary_find_part(const ctrf_summary_t *summary, int32_t kind,
                                              const char *name, size_t *part, ctrf_error_t *error);

/* With fewer reviews than this, a rate's interval can be over 30 points wide. */
#define CTRF_THIN_REVIEWS 30
CTRF_API size_t ctrf_summary_reviews(const ctrf_summary_t *summary, int32_t kind, size_t part);
/* The mean prediction, and the mean of the responses that the corpora held. */
CTRF_API double ctrf_summary_prediction(const ctrf_summary_t *summary, int32_t kind, size_t part);
CTRF_API double ctrf_summary_response(const ctrf_summary_t *summary, int32_t kind, size_t part);
/* How many periods after the first one this is; those without reviews count too. */
CTRF_API size_t ctrf_summary_period_offset(const ctrf_summary_t *summary, size_t period);

enum {
    CTRF_MEASURE_MENTIONS = 0,   /* the share of reviews that mention a topic */
    CTRF_MEASURE_COMPLAINTS = 1, /* that have a negative mention of it */
    CTRF_MEASURE_PRAISE = 2,     /* that have a positive one */
    CTRF_MEASURE_SENTIMENT = 3,  /* the mean, over the reviews that mention it */
    /* How far the mean prediction would rise without its complaints; NaN without a response. This
     * describes the model: it does not show what curing the complaints would do to ratings. */
    CTRF_MEASURE_COST = 4
};

/* An estimate is a row of doubles. Its first four are NaN if there is nothing to measure. */
enum {
    CTRF_ESTIMATE_VALUE = 0, /* shrunk towards all parts of its kind, the more the smaller it is */
    CTRF_ESTIMATE_LOW = 1,   /* the ends of a 95% interval */
    CTRF_ESTIMATE_HIGH = 2,
    CTRF_ESTIMATE_OBSERVED = 3, /* not shrunk */
    CTRF_ESTIMATE_COUNT = 4,    /* the reviews that mention, complain or praise */
    /* 1 if really higher than in the other parts of its kind, -1 if really lower, or else 0. If
     * nothing differs, the chance of any 1 or -1 over all parts, topics and measures is under 5%.
     */
    CTRF_ESTIMATE_DIFFERS = 5,
    CTRF_ESTIMATE_FIELDS = 6
};

/* Writes `count` by K estimates, for the parts from `first` on. */
CTRF_API ctrf_status_t ctrf_summary_estimates(const ctrf_summary_t *summary, int32_t kind,
                                              size_t first, size_t count, int32_t measure,
                                              double *estimates, ctrf_error_t *error);

/* Writes K estimates of part `one` less part `other`. They are not shrunk. */
CTRF_API ctrf_status_t ctrf_summary_compare(const ctrf_summary_t *summary, int32_t kind, size_t one,
                                            size_t other, int32_t measure, double *estimates,
                                            ctrf_error_t *error);

/* Writes K estimates of the change from one period to the next, along a straight line through them
 * all. _DIFFERS is 1 for a real rise and -1 for a real fall. */
CTRF_API ctrf_status_t ctrf_summary_trends(const ctrf_summary_t *summary, int32_t measure,
                                           double *estimates, ctrf_error_t *error);

/* A topic's quotes, best first and no two alike; NULL past the last. `length` may be NULL; NUL
 * follows. `ranking` is CTRF_RANK_DAMNING for complaints or _PRAISING for praise, and `output` -1.
 * CTRF_PART_ALL also has _PROBABLE, the most typical; and with an `output` from 0 on, the mentions
 * that lower or raise that output most. */
CTRF_API const char *ctrf_summary_quote(const ctrf_summary_t *summary, int32_t kind, size_t part,
                                        size_t topic, int32_t ranking, int32_t output, size_t quote,
                                        size_t *length);

/* Writes up to `capacity` of a topic's commonest phrases of complaint (CTRF_RANK_DAMNING) or praise
 * (_PRAISING), and how many mentions at least had each. The phrases belong to the summary. */
CTRF_API ctrf_status_t ctrf_summary_phrases(const ctrf_summary_t *summary, int32_t kind,
                                            size_t part, size_t topic, int32_t ranking,
                                            const char **phrases, uint32_t *counts, size_t capacity,
                                            size_t *found, ctrf_error_t *error);

/* Groups by 2K, as side information for a recommender: how much more than all groups each one has
 * of each topic's mentions, then of each topic's praise less complaints. Both are shrunk. */
CTRF_API const float *ctrf_summary_profiles(const ctrf_summary_t *summary);

/* Writes up to `capacity` other groups, the most like `group` first, and the cosines of their
 * profiles. It searches the `among` largest groups, in time proportional to that; 0 means all. */
CTRF_API ctrf_status_t ctrf_summary_similar_groups(const ctrf_summary_t *summary, size_t group,
                                                   size_t among, uint32_t *groups,
                                                   double *similarities, size_t capacity,
                                                   size_t *found, ctrf_error_t *error);

/* Writes up to `capacity` topics that a group is liked for (CTRF_RANK_PRAISING) or disliked for
 * (_DAMNING) more than other groups, the clearest first. Its own name is never one of them. */
CTRF_API ctrf_status_t ctrf_summary_standouts(const ctrf_summary_t *summary, size_t group,
                                              int32_t ranking, uint32_t *topics, size_t capacity,
                                              size_t *found, ctrf_error_t *error);

/* ---- Evaluation ------------------------------------------------------------------------------ */

/* Scores a model on documents that it was not fitted to:
 * - "documents", and for each response that they have "r2", "rmse", "trivial_rmse" (predicting the
 *   training mean) and "coverage" (of the intervals), on the log scale under "log_response";
 * - for classes, "accuracy", "trivial_accuracy" (the commonest training class),
 *   "balanced_accuracy" (the mean recall of the documents' classes) and "log_loss" (in nats, over
 *   the documents whose class the model has);
 * - "unseen_documents", if any that were predicted have a feature that the model never saw;
 * - "npmi" and "diversity" of each topic's ten most probable words;
 * - "completion": the log-likelihood per word of every second sentence given the others, and
 *   "trivial_completion", that of word frequencies alone. */
CTRF_API ctrf_status_t ctrf_evaluate(const ctrf_model_t *model, const ctrf_corpus_t *corpus,
                                     const ctrf_options_t *options, ctrf_figures_t **figures,
                                     ctrf_error_t *error);

/* A list of named numbers. A figure that the data cannot give is left out. */
CTRF_API void ctrf_figures_free(ctrf_figures_t *figures);
CTRF_API size_t ctrf_figures_count(const ctrf_figures_t *figures);
CTRF_API const char *ctrf_figures_name(const ctrf_figures_t *figures, size_t figure);
/* The output that a figure is about, or -1 if it is about the whole model. */
CTRF_API int32_t ctrf_figures_output(const ctrf_figures_t *figures, size_t figure);
CTRF_API double ctrf_figures_value(const ctrf_figures_t *figures, size_t figure);
/* The value with this name and output, or NaN. */
CTRF_API double ctrf_figures_find(const ctrf_figures_t *figures, const char *name, int32_t output);

#ifdef __cplusplus
}
#endif

#endif
