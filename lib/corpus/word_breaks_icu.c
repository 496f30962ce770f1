#include "corpus/word_breaks.h"

#include "platform/blas_limits.h"
#include "text/units.h"

#include <unicode/ubrk.h>

/* ICU crashes if one of its own allocations fails. It needs a few kilobytes; the rest is for what
 * other threads take while it reads a document. */
enum { ICU_ROOM_MB = 16 };

void ctrf_word_breaker_free(ctrf_word_breaker *breaker) {
    if (breaker->iterator)
        ubrk_close(breaker->iterator);
    free(breaker->spaced.at);
}

static ctrf_status_t count_key(ctrf_tally *proposals, const char *key, size_t length,
                               ctrf_error_t *error) {
    uint64_t *count = ctrf_tally_of(proposals, key, length, error);
    if (!count)
        return error->status;
    ++*count;
    return CTRF_OK;
}

/* Counts each word, and the sequences that end with it. A break inside a unit is passed over. */
static ctrf_status_t count_words(ctrf_word_breaker *breaker, const char *run, size_t size,
                                 ctrf_tally *proposals, ctrf_error_t *error) {
    ctrf_input in = ctrf_normal_input(run, size);
    ctrf_bytes *spaced = &breaker->spaced;
    size_t starts[CTRF_MOST_PARTS], count = 0;
    const char *word = run, *at = run;
    spaced->size = 0;
    for (int32_t offset; (offset = ubrk_next(breaker->iterator)) != UBRK_DONE;) {
        while (at < run + offset)
            at = ctrf_read_unit(at, in, ctrf_read_char(at, in)).end;
        if (at > run + offset)
            continue;
        starts[count++ % CTRF_MOST_PARTS] = spaced->size;
        CTRF_TRY(CTRF_APPEND(*spaced, word, (size_t)(at - word), error));
        for (size_t i = 0; i < CTRF_MIN(count, CTRF_MOST_PARTS); i++)
            CTRF_TRY(count_key(proposals, spaced->at + starts[i], spaced->size - starts[i], error));
        CTRF_TRY(CTRF_PUSH(*spaced, CTRF_BETWEEN_PARTS, error));
        word = at;
    }
    return CTRF_OK;
}

static ctrf_status_t break_run(ctrf_word_breaker *breaker, const char *run, size_t size,
                               ctrf_tally *proposals, ctrf_error_t *error) {
    UErrorCode code = U_ZERO_ERROR;
    if (!breaker->iterator) /* the root locale, not the process's */
        breaker->iterator = ubrk_open(UBRK_WORD, "", NULL, 0, &code);
    UText text = UTEXT_INITIALIZER;
    utext_openUTF8(&text, run, (int64_t)size, &code);
    if (U_SUCCESS(code))
        ubrk_setUText(breaker->iterator, &text, &code);
    ctrf_status_t status = U_SUCCESS(code)
                               ? count_words(breaker, run, size, proposals, error)
                               : CTRF_FAIL(error, CTRF_ERROR_MEMORY,
                                           "ICU could not break words: %s", u_errorName(code));
    utext_close(&text);
    return status;
}

static bool is_unspaced(const ctrf_tokens *tokens, const ctrf_token *token) {
    const char *word = tokens->words.at + token->word;
    return *word & 0x80 && ctrf_is_unspaced(word, token->length);
}

ctrf_status_t ctrf_propose_words(ctrf_word_breaker *breaker, const ctrf_tokens *tokens, bool raw,
                                 ctrf_tally *proposals, ctrf_error_t *error) {
    /* ICU's time grows faster than a run's length. */
    const size_t longest = 3 * (size_t)CTRF_LONGEST_RUN;
    const ctrf_token *list = tokens->list.at;
    bool has_room = false;
    for (size_t i = 0; i < tokens->list.size; i++) {
        if (!is_unspaced(tokens, &list[i]))
            continue;
        has_room = has_room || ctrf_has_room(ICU_ROOM_MB);
        if (!has_room)
            return CTRF_FAIL(error, CTRF_ERROR_MEMORY, "out of memory for breaking words");
        const char *run = tokens->words.at + list[i].word;
        size_t size = list[i].length;
        while (raw && size < longest && i + 1 < tokens->list.size &&
               list[i + 1].start == list[i].end && is_unspaced(tokens, &list[i + 1]))
            size += list[++i].length;
        CTRF_TRY(raw ? break_run(breaker, run, size, proposals, error)
                     : count_key(proposals, run, size, error));
    }
    return CTRF_OK;
}
