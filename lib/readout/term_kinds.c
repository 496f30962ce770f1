#include "readout/term_kinds.h"

#include "text/characters.h"
#include "text/sentences.h"

#include <utf8proc.h>

/* One character of punctuation, perhaps repeated. Emoji and emoticons are not marks. */
static bool is_mark(const char *word, size_t length) {
    int32_t code;
    utf8proc_ssize_t size =
        utf8proc_iterate((const uint8_t *)word, (utf8proc_ssize_t)length, &code);
    if (size <= 0 || memcmp(word, word + size, length - (size_t)size) != 0)
        return false;
    utf8proc_category_t category = utf8proc_category(code);
    return size == 1 ? !ctrf_ascii_letter(code) && !ctrf_ascii_digit(code)
                     : category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO;
}

static bool is_number(const char *word, size_t length) {
    return ctrf_ascii_digit(*word) && strspn(word, "0123456789.,:") == length;
}

static uint8_t kind_of_word(const ctrf_pipeline *pipeline, const char *word, size_t length) {
    if (is_mark(word, length))
        return CTRF_TERM_MARK | (ctrf_is_pause(word, length) ? CTRF_TERM_PAUSE : 0);
    bool stop = ctrf_strings_find_padded(&pipeline->stop_words, word, length) != CTRF_NONE;
    return stop || is_number(word, length) ? CTRF_TERM_STOP : 0;
}

ctrf_status_t ctrf_classify_terms(const ctrf_terms *terms, const ctrf_vocabulary *vocabulary,
                                  const ctrf_pipeline *pipeline, ctrf_flags *kinds,
                                  ctrf_error_t *error) {
    size_t words = ctrf_strings_size(&vocabulary->words);
    CTRF_TRY(CTRF_RESIZE(*kinds, ctrf_term_count(terms), error));
    kinds->at[0] = CTRF_TERM_MARK;
    for (size_t word = 0; word < words; word++) {
        size_t length;
        const char *text = ctrf_strings_get(&vocabulary->words, word, &length);
        uint8_t kind = kinds->at[ctrf_word_term(word, false)] =
            kind_of_word(pipeline, text, length);
        kinds->at[ctrf_word_term(word, true)] = kind | CTRF_TERM_DENIED;
    }
    for (size_t term = ctrf_first_pair_term(terms); term < kinds->size; term++) {
        uint64_t key = ctrf_pair_key(terms, term);
        size_t a = ctrf_word_of((uint32_t)key), b = ctrf_word_of((uint32_t)(key >> 24));
        uint8_t first = kinds->at[a < words ? ctrf_word_term(a, false) : 0];
        uint8_t second = kinds->at[b < words ? ctrf_word_term(b, key >> 48 & 1) : 0];
        kinds->at[term] = (uint8_t)(((first | second) & ~CTRF_TERM_STOP) | (first & second));
    }
    return CTRF_OK;
}
