#include "summary/passage.h"

#include <stdbool.h>
#include <string.h>

static const char ELLIPSIS[] = "\xE2\x80\xA6";

/* How far back a cut looks for a space: about a long word. */
enum { LONGEST_WORD = 20 };

/* The number of the first token that ends after `position`. */
static size_t token_at(const ctrf_passage *passage, uint32_t position) {
    size_t first = 0;
    for (size_t past = passage->tokens; first < past;) {
        size_t middle = (first + past) / 2;
        if (passage->token_ends[middle] <= position)
            first = middle + 1;
        else
            past = middle;
    }
    return first;
}

static void cut(char *copy, size_t size) {
    size_t end = size - sizeof ELLIPSIS, space = end;
    while (space > 0 && space + LONGEST_WORD > end && copy[space] != ' ')
        space--;
    end = copy[space] == ' ' ? space : end;
    while (end > 0 && (copy[end] & 0xC0) == 0x80)
        end--;
    memcpy(copy + end, ELLIPSIS, sizeof ELLIPSIS);
}

/* Whether its only white space is single spaces between words. The loop has no branch, so that it
 * is vectorised. */
static bool is_one_line(const unsigned char *text, size_t length) {
    unsigned char untidy = text[0] <= ' ' || text[length - 1] <= ' ';
    for (size_t i = 1; i < length; i++)
        untidy |= (text[i] < ' ') | ((text[i] == ' ') & (text[i - 1] == ' '));
    return !untidy;
}

void ctrf_passage_copy(const ctrf_passage *passage, char *copy, size_t size) {
    size_t bytes = passage->end - passage->start;
    if (!passage->tokens && bytes > 0 && bytes < size &&
        is_one_line((const unsigned char *)passage->text + passage->start, bytes)) {
        memcpy(copy, passage->text + passage->start, bytes);
        copy[bytes] = '\0';
        return;
    }
    size_t length = 0, token = token_at(passage, passage->start);
    bool gap = false;
    for (uint32_t i = passage->start; i < passage->end; i++) {
        for (; token < passage->tokens && passage->token_ends[token] <= i; token++)
            gap = true;
        if ((unsigned char)passage->text[i] <= ' ') {
            gap = true;
            continue;
        }
        if (length + gap + 1 >= size) {
            cut(copy, size);
            return;
        }
        if (gap && length > 0)
            copy[length++] = ' ';
        gap = false;
        copy[length++] = passage->text[i];
    }
    copy[length] = '\0';
}
