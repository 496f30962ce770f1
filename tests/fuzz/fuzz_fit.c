/* A whole fit on a tiny corpus ends in a usable model or a clear refusal.
 *
 * The first line of the input is options, as key=value parted by spaces. Each later line is a
 * document, whose first byte gives its rating or label and whose second gives a feature. */
#include "fuzz/scoring.h"

enum { MOST_DOCUMENTS = 50 };

/* Only options that shape the model are taken, so that no input names a file. */
static void set_options(ctrf_options_t *options, char *line) {
    static ctrf_model_t *any;
    if (!any) {
        ctrf_corpus_t *corpus = planted_corpus(0, 1, AS_TEXT);
        any = fit_with(corpus, "topics=1");
        ctrf_corpus_free(corpus);
    }
    for (char *rest, *key = strtok_r(line, " ", &rest); key; key = strtok_r(NULL, " ", &rest)) {
        char *value = strchr(key, '=');
        if (!value)
            continue;
        *value++ = '\0';
        bool slow = !strcmp(key, "max_rounds") || (!strcmp(key, "topics") && strtod(value, 0) > 20);
        if (ctrf_model_option(any, key) && !slow)
            ctrf_options_set(options, key, value, NULL);
    }
}

static void add_document(ctrf_corpus_t *corpus, const uint8_t *line, size_t length) {
    OK(ctrf_corpus_add_text, corpus, (const char *)line + 2, length - 2);
    size_t document = ctrf_corpus_size(corpus) - 1;
    /* A corpus refuses whichever of labels and ratings comes second. */
    if (line[0] >= 'a' && line[0] <= 'e')
        ctrf_corpus_set_label(corpus, document, (char[]){(char)line[0], '\0'}, NULL);
    else if (line[0] != ' ')
        set_newest_response(corpus, line[0] < 128 ? "rating" : "aspect", pow(line[0] - '0', 5),
                            NULL);
    if (line[1] != ' ')
        OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_DOCUMENT, "price",
           &(float){powf((float)(line[1] - '0'), 15)}, 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ctrf_options_t *options = options_with("topics=3 max_rounds=3");
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t start = 0, length; start < size; start += length + 1) {
        const uint8_t *end = memchr(data + start, '\n', size - start);
        length = end ? (size_t)(end - data) - start : size - start;
        if (start == 0) {
            char *line = strndup((const char *)data, length);
            set_options(options, line);
            free(line);
        } else if (length >= 2 && ctrf_corpus_size(corpus) < MOST_DOCUMENTS) {
            add_document(corpus, data + start, length);
        }
    }
    ctrf_model_t *model;
    ctrf_error_t error;
    ctrf_status_t status =
        (size % 2 ? ctrf_fit_mle : ctrf_fit_maxmargin)(corpus, options, &model, &error);
    INSIST(status <= CTRF_ERROR_INPUT, error.message);
    if (model) {
        score_soundly(model, corpus);
        update_soundly(model, corpus);
    }
    ctrf_model_free(model);
    ctrf_corpus_free(corpus);
    ctrf_options_free(options);
    return 0;
}
