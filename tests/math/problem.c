#include "math/problem.h"

static const char *const NAMES[FEATURES] = {CTRF_DEFAULT_FEATURE, "flag",      "real",
                                            "document",           "flag_link", "real_link"};
static const int32_t KINDS[FEATURES] = {CTRF_FEATURE_TOKEN, CTRF_FEATURE_TOKEN,
                                        CTRF_FEATURE_TOKEN, CTRF_FEATURE_DOCUMENT,
                                        CTRF_FEATURE_LINK,  CTRF_FEATURE_LINK};

/* Exactly a float, so that both sides start from the same numbers. */
static double draw(ctrf_random *random, double low, double high) {
    return (float)(low + (high - low) * ctrf_random_uniform(random));
}

static void draw_document(problem *p, ctrf_random *random, const char *lengths, unsigned features) {
    float whole = (float)draw(random, 0.3, 1.2);
    for (const char *length = lengths; *length; length++) {
        for (int left = *length - '0'; left > 0; left--) {
            size_t n = p->tokens++;
            p->words[n] = ctrf_random_below(random, WORDS);
            p->opens[n] = left == *length - '0';
            float drawn[FEATURES] = {[DEFAULT] = 1, [WHOLE_DOCUMENT] = whole};
            drawn[FLAG] = (float)!ctrf_random_below(random, 4);
            drawn[REAL] = (float)draw(random, -1.5, 1.5);
            drawn[FLAG_LINK] = (float)(left > 1 && ctrf_random_below(random, 6));
            if (left > 1 && ctrf_random_below(random, 3))
                drawn[REAL_LINK] = (float)draw(random, -1.5, 1.5);
            for (size_t m = 0; m < FEATURES; m++)
                p->values[m][n] = m == DEFAULT || features >> m & 1 ? drawn[m] : 0;
        }
    }
}

problem *random_problem(uint64_t seed, size_t topics, const char *lengths, unsigned features) {
    problem *p = zeroed(1, sizeof *p);
    ctrf_random random = ctrf_random_stream(seed, topics);
    p->topics = topics;
    draw_document(p, &random, lengths, features);
    for (size_t k = 0; k < topics; k++) {
        for (size_t w = 0; w < WORDS; w++)
            p->beta[w][k] = (float)exp(draw(&random, -7, -1));
        for (size_t m = 0; m < FEATURES; m++) {
            p->mean[m][k] = m == FLAG_LINK ? draw(&random, 1, 4) : draw(&random, -1, 1);
            p->diagonal[m][k] = draw(&random, 0.5, 3);
            p->factor[m][k] = m % 2 ? 0 : draw(&random, -1, 1) / sqrt((double)topics);
            p->at.lambda[m][k] = (float)(p->mean[m][k] + draw(&random, -1, 1));
            p->at.log_variance[m][k] = draw(&random, -3, 0);
        }
    }
    return p;
}

bool has_feature(const problem *p, size_t feature) {
    for (size_t n = 0; n < p->tokens; n++)
        if (p->values[feature][n] != 0)
            return true;
    return feature == DEFAULT;
}

double precision_of(const problem *p, size_t feature, size_t row, size_t column) {
    return p->factor[feature][row] * p->factor[feature][column] +
           (row == column ? p->diagonal[feature][row] : 0);
}

/* By the matrix determinant lemma. */
double log_det_covariance(const problem *p, size_t feature) {
    double logs = 0, update = 1;
    for (size_t k = 0; k < p->topics; k++) {
        logs += log(p->diagonal[feature][k]);
        update += pow(p->factor[feature][k], 2) / p->diagonal[feature][k];
    }
    return -logs - log(update);
}

const ctrf_kernel *tested_kernel(size_t index) {
    extern const ctrf_kernel ctrf_kernel_wide;
    return index ? ctrf_usable_kernel(index - 1) : &ctrf_kernel_wide;
}

static void load_topics(const problem *p, const ctrf_kernel *kernel, ctrf_topics *topics) {
    static const float frequencies[WORDS] = {1, 1, 1, 1, 1, 1, 1};
    size_t count = p->topics;
    OK(ctrf_topics_allocate, topics, count, WORDS, FEATURES);
    for (size_t k = 0; k < count; k++) {
        topics->shares.at[k] = 1 / (float)count;
        for (size_t w = 0; w < WORDS; w++)
            topics->probabilities.at[w * count + k] = (float)p->beta[w][k];
        for (size_t m = 0; m < FEATURES; m++) {
            topics->means.at[m * count + k] = (float)p->mean[m][k];
            for (size_t j = 0; j < count; j++)
                topics->precisions.at[(m * count + k) * count + j] =
                    (float)precision_of(p, m, k, j);
        }
    }
    for (size_t m = 0; m < FEATURES; m++)
        topics->log_determinants.at[m] = log_det_covariance(p, m);
    OK(ctrf_topics_derive, topics, kernel, frequencies, (ctrf_background){0});
}

static ctrf_corpus_t *corpus_of(const problem *p) {
    review made = {0};
    for (size_t n = 0; n < p->tokens; n++)
        append_token(&made, (char[]){(char)('a' + p->words[n]), 0}, p->opens[n], 0);
    ctrf_corpus_t *corpus = empty_corpus();
    OK(add_review, corpus, &made, AS_TOKENS);
    for (size_t m = 1; m < FEATURES; m++)
        if (has_feature(p, m))
            OK(ctrf_corpus_add_feature, corpus, KINDS[m], NAMES[m], p->values[m],
               m == WHOLE_DOCUMENT ? 1 : p->tokens);
    return corpus;
}

static void encode(const problem *p, ctrf_bytes *block) {
    ctrf_vocabulary vocabulary = {.topic_words = WORDS, .largest_value = 5};
    for (size_t w = 0; w < WORDS; w++)
        OK(ctrf_strings_add, &vocabulary.words, (char[8]){(char)('a' + w)}, 1, NULL);
    for (size_t m = 0; m < FEATURES; m++) {
        OK(ctrf_strings_add, &vocabulary.feature_names, NAMES[m], strlen(NAMES[m]), NULL);
        OK(CTRF_PUSH, vocabulary.features, ((ctrf_feature){.kind = KINDS[m], .scale = 1}));
    }
    ctrf_options_t *options = options_with("stop_words=");
    ctrf_corpus_t *corpus = corpus_of(p);
    ctrf_pipeline pipeline = {0};
    ctrf_encoder encoder = {0};
    OK(ctrf_pipeline_create, &pipeline, options, NULL);
    OK(ctrf_annotate, &pipeline, corpus, 0, &encoder.annotation);
    OK(ctrf_encode, &encoder, &vocabulary, block);
    ctrf_encoder_free(&encoder);
    ctrf_pipeline_free(&pipeline);
    ctrf_corpus_free(corpus);
    ctrf_options_free(options);
    ctrf_vocabulary_free(&vocabulary);
}

void load_problem(const problem *p, const ctrf_kernel *kernel, loaded_problem *loaded) {
    *loaded = (loaded_problem){0};
    load_topics(p, kernel, &loaded->topics);
    encode(p, &loaded->block);
    loaded->record = ctrf_record_view(loaded->block.at);
    OK(ctrf_posterior_begin, &loaded->posterior, &loaded->topics, &loaded->record);
    OK(CTRF_ZEROED, loaded->tilt, loaded->topics.stride);
    for (size_t k = 0; k < p->topics; k++)
        loaded->tilt.at[k] = (float)p->tilt[k];
}

void unload_problem(loaded_problem *loaded) {
    ctrf_posterior_free(&loaded->posterior);
    ctrf_topics_free(&loaded->topics);
    free(loaded->block.at);
    free(loaded->tilt.at);
}

void read_variables(const loaded_problem *loaded, const double *x, variables *read) {
    size_t half = loaded->posterior.x.size / 2, stride = loaded->topics.stride;
    for (size_t m = 0; m < loaded->record.count.features; m++) {
        size_t feature = loaded->record.features[m], variable = loaded->posterior.variable_of.at[m];
        const ctrf_prior *prior = &loaded->topics.priors.at[feature];
        bool fixed = variable == CTRF_NONE; /* and so left at its prior */
        for (size_t k = 0; k < loaded->topics.count; k++) {
            read->lambda[feature][k] = fixed ? prior->mean[k] : x[variable * stride + k];
            read->log_variance[feature][k] =
                fixed ? -logf(prior->diagonal[k]) : x[half + variable * stride + k];
        }
    }
}

answer *kernel_answer(const problem *p, const ctrf_kernel *kernel) {
    loaded_problem loaded;
    load_problem(p, kernel, &loaded);
    ctrf_posterior *posterior = &loaded.posterior;
    size_t features = loaded.record.count.features, stride = loaded.topics.stride;
    double *x = posterior->x.at, *gradient;
    for (size_t m = 0; m < features; m++) {
        size_t feature = loaded.record.features[m], bytes = p->topics * sizeof *x;
        memcpy(x + m * stride, p->at.lambda[feature], bytes);
        memcpy(x + (features + m) * stride, p->at.log_variance[feature], bytes);
    }
    OK(CTRF_NEW, gradient, posterior->x.size);
    posterior->objective.tilt = loaded.tilt.at;

    answer *found = zeroed(1, sizeof *found);
    found->objective = -kernel->evaluate(&posterior->objective, x, gradient);
    for (size_t i = 0; i < posterior->x.size; i++) {
        gradient[i] = -gradient[i];
        if (i % stride >= p->topics) /* or the minimiser would move the unused lanes */
            assert_near(gradient[i], 0, 1e-6);
    }
    read_variables(&loaded, gradient, &found->gradient);
    for (size_t n = 0; n < p->tokens; n++)
        for (size_t k = 0; k < p->topics; k++)
            found->posteriors[n][k] = ctrf_posterior_of(posterior, n)[k];
    free(gradient);
    unload_problem(&loaded);
    return found;
}

void assert_same_answer(const problem *p, const answer *found, const answer *expected,
                        double slack) {
    assert_near(found->objective, expected->objective,
                slack * (2e-5 + 2e-6 * fabs(expected->objective)));
    for (size_t k = 0; k < p->topics; k++) {
        for (size_t n = 0; n < p->tokens; n++)
            assert_near(found->posteriors[n][k], expected->posteriors[n][k], slack * 1e-5);
        for (size_t m = 0; m < FEATURES; m++) {
            assert_near(found->gradient.lambda[m][k], expected->gradient.lambda[m][k],
                        slack * 5e-5);
            assert_near(found->gradient.log_variance[m][k], expected->gradient.log_variance[m][k],
                        slack * 5e-5);
        }
    }
}
