#include "input/json_tokens.h"

#include "input/json_scan.h"
#include "input/numbers.h"

#include <float.h>
#include <math.h>

const char *const FEATURE_FIELDS[FEATURE_KINDS] = {
    [CTRF_FEATURE_TOKEN] = "features",
    [CTRF_FEATURE_LINK] = "links",
    [CTRF_FEATURE_DOCUMENT] = "document_features",
};

bool is_token_field(const char *name) {
    return is_one_of(slice_of(name), "tokens|sentence_starts|features|links|document_features");
}

/* For a loop over the entries after an opening bracket. If it ends on anything but the closing
 * bracket, that is still to be taken. */
static bool has_entry(slice_t *rest, size_t index, char closing) {
    json_skip_space(rest);
    return index ? json_take_symbol(rest, ',') : rest->length > 0 && rest->bytes[0] != closing;
}

static bool take_real(slice_t *rest, double *value) {
    json_skip_space(rest);
    slice_t start = *rest;
    if (json_take_number(rest))
        return parse_real((slice_t){start.bytes, start.length - rest->length}, value);
    *rest = start;
    *value = take_prefix(rest, "true");
    return *value != 0 || take_prefix(rest, "false");
}

/* A list inside the list of words is a sentence. */
static int take_words(slice_t *rest, tokens_t *tokens, bool inner, ctrf_error_t *error) {
    for (size_t i = 0; has_entry(rest, i, ']'); i++) {
        if (json_take_symbol(rest, '"')) {
            if (json_take_string(rest, &tokens->bytes, error))
                return -1;
            tokens_end_word(tokens, i == 0);
        } else if (inner || !json_take_symbol(rest, '[')) {
            return FAIL(error, "token %zu is not a string", tokens_count(tokens));
        } else if (take_words(rest, tokens, true, error)) {
            return -1;
        }
    }
    return json_take_symbol(rest, ']') ? 0 : json_expected("a comma or ']'", *rest, error);
}

static int read_sentence_starts(slice_t rest, tokens_t *tokens, ctrf_error_t *error) {
    bool valid = json_take_symbol(&rest, '[');
    double previous = -1, token = 0;
    for (size_t i = 0; valid && has_entry(&rest, i, ']'); i++) {
        valid = take_real(&rest, &token) && token > previous &&
                token < (double)tokens_count(tokens) && token == floor(token);
        if (valid)
            tokens->sentence_starts.items[(size_t)token] = 1;
        previous = token;
    }
    if (valid && json_take_symbol(&rest, ']'))
        return 0;
    return FAIL(error, "'sentence_starts' must be a list of rising token numbers, from 0 to %lld",
                (long long)tokens_count(tokens) - 1);
}

/* Nearly every value is 0 or 1. Takes up to `most` single digits, each with the comma after it. */
static size_t take_digits(slice_t *rest, float *values, size_t most) {
    const char *at = rest->bytes, *end = at + rest->length;
    size_t count = 0;
    for (; count < most && end - at > 2; count++) {
        at += *at == ' ';
        if ((unsigned)(at[0] - '0') > 9 || at[1] != ',')
            break;
        values[count] = (float)(at[0] - '0');
        at += 2;
    }
    skip_bytes(rest, (size_t)(at - rest->bytes));
    return count;
}

static int take_feature(slice_t *rest, tokens_t *tokens, int32_t kind, const char *name,
                        ctrf_error_t *error) {
    json_skip_space(rest);
    if (take_prefix(rest, "null"))
        return 0;
    float *values = tokens_feature(tokens, kind, slice_of(name), error);
    if (!values)
        return -1;
    size_t count = tokens_value_count(tokens, kind), found = 0;
    bool bare = kind == CTRF_FEATURE_DOCUMENT, listed = !bare && json_take_symbol(rest, '[');
    for (; found < count && (bare || (listed && has_entry(rest, found, ']'))); found++) {
        found += take_digits(rest, values + found, count - found - 1);
        double value;
        if (!take_real(rest, &value) || fabs(value) > FLT_MAX)
            return FAIL(error, "value %zu of feature '%s' is not a number within %.1e of 0", found,
                        shown(name).text, FLT_MAX);
        values[found] = (float)value;
    }
    if (bare || (listed && found == count && json_take_symbol(rest, ']')))
        return 0;
    return FAIL(error, "feature '%s' must be a list with one number for each of %zu token%s",
                shown(name).text, count, plural(count));
}

static int read_features(slice_t rest, tokens_t *tokens, int32_t kind, ctrf_error_t *error) {
    if (!json_take_symbol(&rest, '{'))
        return FAIL(error, "'%s' must be an object with an entry for each feature",
                    FEATURE_FIELDS[kind]);
    buffer_t name = {0};
    bool failed = false;
    for (size_t i = 0; !failed && has_entry(&rest, i, '}'); i++) {
        buffer_clear(&name);
        failed = json_take_name(&rest, &name, error) ||
                 take_feature(&rest, tokens, kind, name.bytes, error);
    }
    free(name.bytes);
    if (failed)
        return -1;
    return json_take_symbol(&rest, '}') ? 0 : json_expected("a comma or '}'", rest, error);
}

static bool is_given(const field_t *field) {
    return field && field->kind != FIELD_ABSENT;
}

int json_tokens_parse(record_t *record, const field_t *words, ctrf_error_t *error) {
    tokens_t *tokens = &record->tokens;
    slice_t rest = field_value(record, words);
    if (words->kind != FIELD_NESTED || !json_take_symbol(&rest, '['))
        return FAIL(error, "the tokens must be a list of strings");
    const field_t *field;
    if (take_words(&rest, tokens, false, error) ||
        record_find(record, "sentence_starts", &field, error) ||
        (is_given(field) && read_sentence_starts(field_value(record, field), tokens, error)))
        return -1;
    for (int32_t kind = 0; kind < FEATURE_KINDS; kind++)
        if (record_find(record, FEATURE_FIELDS[kind], &field, error) ||
            (is_given(field) && read_features(field_value(record, field), tokens, kind, error)))
            return -1;
    return 0;
}
