/* The built-in tables, which tools/english makes. */
#include "text/english.h"

/* Defines `name` as the file's bytes and then a NUL, which `name`_end points at. */
#define EMBED(name, file)                                                                          \
    __asm__(".pushsection .rodata\n.balign 64\n"                                                   \
            ".globl " #name ", " #name "_end\n.hidden " #name ", " #name "_end\n" #name ":\n"      \
            ".incbin \"" CTRF_TABLES "/" file "\"\n" #name "_end:\n.byte 0\n.popsection");         \
    extern const char name[], name##_end[] // NOLINT(bugprone-macro-parentheses)

#pragma GCC visibility push(hidden)
EMBED(ctrf_tagger_table, "tagger.bin");
EMBED(ctrf_polarity_table, "polarity.txt");
#pragma GCC visibility pop

const void *ctrf_builtin_tagger(size_t *size) {
    *size = (uintptr_t)ctrf_tagger_table_end - (uintptr_t)ctrf_tagger_table;
    return ctrf_tagger_table;
}

const char *ctrf_builtin_polarity(void) {
    return ctrf_polarity_table;
}
