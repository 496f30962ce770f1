/* Puts a data file into the library. For use in a file named tables.c: the build defines
 * CTRF_TABLES there as the folder `tables` beside it, and compiles it again when a table changes.
 */
#ifndef CTRF_PLATFORM_EMBED_H
#define CTRF_PLATFORM_EMBED_H

#include <stdint.h>

#if defined(__APPLE__)
#define CTRF_DATA_SECTION ".pushsection __TEXT,__const\n"
#define CTRF_DATA_LABEL(name) ".globl _" name "\n.private_extern _" name "\n_" name ":\n"
#else
#define CTRF_DATA_SECTION ".pushsection .rodata\n"
#define CTRF_DATA_LABEL(name) ".globl " name "\n.hidden " name "\n" name ":\n"
#endif

/* Defines `name` as the file's bytes and then a NUL, aligned to 64. The size has a symbol of its
 * own, since Apple's linker may move or drop the data that follows any label. */
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define CTRF_EMBED(name, file)                                                                     \
    __asm__(CTRF_DATA_SECTION                                                                      \
            ".balign 64\n" CTRF_DATA_LABEL(#name)                                                  \
            "1: .incbin \"" CTRF_TABLES "/" file "\"\n"                                            \
            "2: .byte 0\n"                                                                         \
            ".balign 8\n" CTRF_DATA_LABEL(#name "_size")                                           \
            ".quad 2b - 1b\n"                                                                      \
            ".popsection");                                                                        \
    extern const char name[] __attribute__((visibility("hidden")));                                \
    extern const uint64_t name##_size __attribute__((visibility("hidden")))
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
