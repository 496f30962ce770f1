#include "summary/folding.h"

#include <stdbool.h>
#include <utf8proc.h>

/* The longest character, a space and NUL. */
enum { ROOM_FOR_MORE = 6 };

/* Steps over one character. Gives its lower case if it can be part of a word, or else 0. */
static int32_t next_letter(const char *text, size_t length, size_t *position) {
    int32_t code = (unsigned char)text[*position];
    if (code < 0x80) {
        ++*position;
        bool letter = (code | 0x20) >= 'a' && (code | 0x20) <= 'z';
        return letter || (code >= '0' && code <= '9') ? code | 0x20 : 0;
    }
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text + *position,
                                             (utf8proc_ssize_t)(length - *position), &code);
    *position += size > 0 ? (size_t)size : 1;
    int category = size > 0 ? utf8proc_get_property(code)->category : UTF8PROC_CATEGORY_CN;
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO
               ? utf8proc_tolower(code)
               : 0;
}

size_t ctrf_fold_words(const char *text, size_t length, char folded[CTRF_FOLDED_SIZE]) {
    size_t size = 0;
    folded[size++] = ' ';
    for (size_t position = 0; position < length && size + ROOM_FOR_MORE <= CTRF_FOLDED_SIZE;) {
        int32_t letter = next_letter(text, length, &position);
        if (letter >= 0x80)
            size += (size_t)utf8proc_encode_char(letter, (utf8proc_uint8_t *)folded + size);
        else if (letter || folded[size - 1] != ' ')
            folded[size++] = (char)(letter ? letter : ' ');
    }
    if (folded[size - 1] != ' ')
        folded[size++] = ' ';
    folded[size] = '\0';
    return size;
}
