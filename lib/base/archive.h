/* Moves values to or from tagged sections of a byte string, so that one description of a format
 * serves for measuring, writing and reading it. After the first failure every call does nothing.
 *
 * A section is a tag that ends with NUL, a 64-bit size, and that many bytes. Sections are read in
 * the order of the description, and one that a file lacks leaves its value as it was. So a format
 * grows by new sections, whose absence must mean what older files meant. */
#ifndef CTRF_BASE_ARCHIVE_H
#define CTRF_BASE_ARCHIVE_H

#include "base/strings.h"

/* With neither `from` nor `to`, it only counts bytes. Writing never changes a value. */
typedef struct {
    const char *from;
    char *to;
    size_t position, size;
    const char *noun; /* what the bytes hold, for messages */
    ctrf_status_t status;
    ctrf_error_t *error;
} ctrf_archive;

/* A number of fixed width, or an array of them. */
void ctrf_archive_value(ctrf_archive *archive, const char *tag, void *value, size_t size);
#define CTRF_ARCHIVE_VALUE(archive, tag, value)                                                    \
    ctrf_archive_value(archive, tag, &(value), sizeof(value))

/* One member of each struct in a vector. The first member to be read sets the vector's size, and
 * should be the largest, so that memory stays in proportion to the file. */
#define CTRF_ARCHIVE_MEMBER(archive, tag, vector, member)                                          \
    ctrf_archive_column(archive, tag, &(vector).at, &(vector).size, &(vector).capacity,            \
                        CTRF_ITEM_SIZE(vector), offsetof(__typeof__(*(vector).at), member),        \
                        sizeof((vector).at->member))

/* A vector of numbers. */
#define CTRF_ARCHIVE_VECTOR(archive, tag, vector)                                                  \
    ctrf_archive_column(archive, tag, &(vector).at, &(vector).size, &(vector).capacity,            \
                        CTRF_ITEM_SIZE(vector), 0, CTRF_ITEM_SIZE(vector))

void ctrf_archive_column(ctrf_archive *archive, const char *tag, void *slot, size_t *size,
                         size_t *capacity, size_t item_size, size_t offset, size_t width);

/* `width` is the length of every string, or 0 if they differ. */
void ctrf_archive_strings(ctrf_archive *archive, const char *tag, ctrf_strings *strings,
                          size_t width);

/* For a section of any other form. Reading gives its bytes, or NULL if it is absent. Writing opens
 * one of `*size` bytes, which ctrf_archive_put must then give. */
const char *ctrf_archive_section(ctrf_archive *archive, const char *tag, size_t *size);
void ctrf_archive_put(ctrf_archive *archive, const void *bytes, size_t size);

/* Reading: steps over `size` bytes and returns them, or NULL. */
const char *ctrf_archive_take(ctrf_archive *archive, size_t size);

/* Reading: takes `count` strings, each of `width` bytes or else after its 32-bit length. */
void ctrf_archive_take_strings(ctrf_archive *archive, ctrf_strings *strings, size_t count,
                               size_t width);

/* Reading: fails if a section is left, which only a later release can have written. */
ctrf_status_t ctrf_archive_finish(ctrf_archive *archive);

void ctrf_archive_refuse(ctrf_archive *archive, const char *cause);
void ctrf_archive_refuse_newer(ctrf_archive *archive, const char *kind, const char *name);

#endif
