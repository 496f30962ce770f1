/* Every option, once: validation, help, bindings and the manual all read this table. */
#include "base/options.h"

#define KEPT(field, type) .key = #field, offsetof(ctrf_settings, field), CTRF_##type, true
#define PASSING(field, type) .key = #field, offsetof(ctrf_settings, field), CTRF_##type, false

const ctrf_option ctrf_option_table[] = {
    {KEPT(preset, CHOICE), "default|paper", "default", NULL,
     "The family of defaults. \"paper\" uses English features and phrase links, and reads the "
     "response linearly from topic shares alone."},
    {KEPT(topics, INTEGER), "1..1024|auto", "20", NULL,
     "The number of topics. The default gives way if the documents are too few to support it. "
     "\"auto\" chooses it on held-out training documents."},
    {KEPT(seed, INTEGER), "0..4294967295", "1", NULL, "The seed of all random choices."},
    {KEPT(log_response, BOOLEAN), "", "false", NULL,
     "Fit the logarithm of the responses. Predictions stay on your own scale."},

    {KEPT(text_rules, INTEGER), "1..2", "2", NULL,
     "The version of the tokeniser's rules. A saved model keeps its own.", .absent = "1"},
    {KEPT(fold_case, BOOLEAN), "", "true", NULL, "Ignore letter case."},
    {KEPT(mask_private, BOOLEAN), "", "true", NULL,
     "Read each e-mail address, web address, phone number and card number as a token of its kind, "
     "so that the model never stores it. It needs text_rules 2.",
     .absent = "false"},
    {KEPT(min_count, INTEGER), "1..1000000000", "5", NULL,
     "Topics leave out words seen fewer times than this. The default gives way if under 100 words "
     "reach it, or under 2,000 with named topics."},
    {KEPT(max_words, INTEGER), "1..4000000", "200000", NULL,
     "Keep at most this many words, the most frequent."},
    {KEPT(max_bigrams, INTEGER), "0..50000000", "1000000", NULL,
     "Give weights to at most this many pairs of words, the most frequent."},
    {KEPT(stop_words, TEXT), "", "builtin", NULL,
     "Words that topics leave out, parted by white space or commas. \"builtin\" is those of the "
     "documents' languages, and a name such as \"french\" is that language's."},
    {KEPT(denying_words, TEXT), "", "builtin", NULL, "Words such as \"not\", in the same form."},
    {KEPT(denying_words_after, TEXT), "", "builtin", NULL,
     "Words that deny what comes before them, as in Japanese or Turkish.", .absent = ""},
    {KEPT(contrast_words, TEXT), "", "builtin", NULL, "Words such as \"but\", which end a denial."},
    {KEPT(polarity_lexicon, TEXT), "", "builtin", NULL,
     "Words of praise and blame, for sentiment, builtin_priors and english_features: a word and a "
     "signed number on each line. \"builtin\" is English."},
    {KEPT(learned_stop_words, BOOLEAN), "", "true", "false",
     "Also leave out of topics the words that the data shows to be over-frequent."},
    {KEPT(english_features, BOOLEAN), "", "false", "true",
     "Give raw text part-of-speech, polarity and phrase features."},

    {KEPT(links, CHOICE), "none|features|neighbours", "neighbours", "features",
     "What ties a word's topic to the next word's: nothing, link features, or those and being "
     "neighbours in a sentence."},
    {KEPT(link_strength, REAL), "0..12", "4", "1",
     "The starting weight of the neighbour link or, without it, of each link feature."},
    {KEPT(correlated, CHOICE), "none|default|all", "default", NULL,
     "The features whose weights have a full covariance over topics; the rest have a diagonal "
     "one, as all do past 256 topics."},
    {KEPT(background, REAL), "0..0.95", "0.5", "0",
     "The share of each topic that goes to frequent words in all topics alike, and is not shown."},
    {KEPT(background_power, REAL), "0..2", "1", NULL,
     "The power of a word's frequency in that share.", .absent = "1.5"},
    {KEPT(smoothing, REAL), "0.0001..10", "0.05", NULL,
     "The pseudo-count of each word in a topic of average size."},
    {KEPT(seed_words, TEXT), "", "", NULL,
     "Names topics, and gives words or phrases that they are about: \"service: staff, front desk; "
     "rooms: bed\". A name alone is its own seed."},
    {PASSING(vectors, TEXT), "", "builtin", NULL,
     "The path of word vectors in word2vec's text form, to join those learned from the documents. "
     "\"builtin\" is English, and other languages then get \"none\"."},
    {KEPT(start, CHOICE), "contexts|response", "contexts", "response",
     "Whether topics start as groups of words with like contexts, or in the order of the "
     "response."},
    {KEPT(anchored, BOOLEAN), "", "true", "false",
     "Hold the topics near their start, so that other seeds and samples give the same ones.",
     .absent = "false"},
    {KEPT(feedback, REAL), "0..100", "0", "1", "How strongly the response shapes the topics."},
    {KEPT(max_rounds, INTEGER), "1..100000", "100", NULL, "The most rounds of EM."},
    {KEPT(evaluations, INTEGER), "1..1000", "2", "5",
     "The most evaluations of the objective when a document is scored. More bring its topic "
     "shares nearer to their optimum, and take longer."},
    {KEPT(tolerance, REAL), "0..1", "0.002", NULL,
     "EM stops once rounds raise the held-out objective by less than this for each word; with "
     "feedback, by less than 8 times this."},

    {KEPT(word_weights, BOOLEAN), "", "true", "false",
     "Read the response from words and pairs of words too."},
    {KEPT(learned_polarity, BOOLEAN), "", "true", "false",
     "Without word_weights, read it from each topic's praise and blame, as learned from the "
     "training responses. With them, that polarity is their prior."},
    {KEPT(builtin_priors, BOOLEAN), "", "true", NULL,
     "Take the polarity lexicon and the built-in word vectors as priors for the word weights, as "
     "far as held-out documents support them."},
    {KEPT(feature_counts, BOOLEAN), "", "true", "false",
     "Read it from each feature's count in each topic."},
    {KEPT(bounded, BOOLEAN), "", "true", "false",
     "Bend predictions into the range of the training responses."},
    {KEPT(penalty, REAL), "0..1000000", "0", NULL,
     "The readout's penalty on large weights. 0 chooses it on held-out training documents."},
    {KEPT(epsilon, REAL), "0..10", "0.2", NULL,
     "The error that max-margin ignores, in standard deviations of the response."},
    {KEPT(class_weights, CHOICE), "none|balanced", "none", NULL,
     "With \"balanced\", each class weighs the same in all, however few documents it has."},
    {KEPT(missing_values, TEXT), "", "", NULL,
     "Ratings that mean \"not rated\", parted by commas, such as \"0,-1\"."},
    {KEPT(keep_copies, BOOLEAN), "", "false", NULL,
     "Count each copy of a document as another document."},
    {KEPT(text_columns, TEXT), "", "", NULL,
     "A note of where the text came from. The command keeps its column names here."},
    {KEPT(rating_order, TEXT), "", "", NULL,
     "A note of the words that stood for the ratings 1, 2, 3 and so on. The command reads by it."},
    {KEPT(input_form, TEXT), "", "", NULL,
     "A note for bindings. Python keeps the type of its labels and the width of a count matrix "
     "here."},

    {PASSING(threads, INTEGER), "0..1024", "0", NULL,
     "Threads to use. 0 takes all the cores that affinity and cgroup quota allow."},
    {PASSING(memory_mb, INTEGER), "0..100000000", "400", NULL,
     "Megabytes of encoded documents that a fit keeps in memory; the rest go to a scratch file."},
    {PASSING(scratch_directory, TEXT), "", "", NULL,
     "Where that file goes. Empty means $TMPDIR, or else /var/tmp."},
    {PASSING(checkpoint, TEXT), "", "", NULL,
     "A path to which a fit saves its state, and from which the same fit resumes."},
    {PASSING(checkpoint_seconds, REAL), "0..1000000", "10", NULL,
     "The least time between checkpoints."},
    {PASSING(check_ratings, BOOLEAN), "", "true", NULL,
     "Stop if the texts show that the lowest or highest rating means \"not rated\", or that an "
     "update's ratings are on another scale."},
    {PASSING(warm_documents, CHOICE), "auto|all|new", "auto", NULL,
     "Whether a warm start's documents are all that the model should know, or new ones to add to "
     "what it knows. \"auto\" tells from the documents."},
    {PASSING(detail, CHOICE), "none|tokens|full", "none", NULL,
     "What inference adds: tokens and sentences, or also posteriors and feature weights."},
    {PASSING(mentions, BOOLEAN), "", "false", NULL,
     "Whether inference finds the stretches of text that are about a topic, and their sentiment."},
    {PASSING(interval, REAL), "0.01..0.99", "0.9", NULL,
     "The share of responses that a prediction interval should cover."},
};

const size_t ctrf_option_table_size = CTRF_LENGTH(ctrf_option_table);
_Static_assert(CTRF_LENGTH(ctrf_option_table) <= CTRF_MOST_OPTIONS, "raise CTRF_MOST_OPTIONS");
