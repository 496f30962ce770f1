/* Moves values to or from a byte string, so that one description of a format serves for measuring,
 * writing and reading it. After the first failure every call does nothing. */
#ifndef CTRF_MODEL_ARCHIVE_H
#define CTRF_MODEL_ARCHIVE_H

#include "base/strings.h"

/* With neither `from` nor `to`, it only counts bytes. Writing never changes a value. */
typedef struct {
    const char *from;
    char *to;
    size_t position, size;
    ctrf_status_t status;
    ctrf_error_t *error;
} ctrf_archive;

void ctrf_archive_bytes(ctrf_archive *archive, void *bytes, size_t size);
#define CTRF_ARCHIVE_VALUE(archive, value) ctrf_archive_bytes(archive, &(value), sizeof(value))

/* A number of items. Reading refuses one whose items could not fit in what is left, so that memory
 * stays in proportion to the bytes. */
void ctrf_archive_count(ctrf_archive *archive, size_t *count, size_t item_size);

void ctrf_archive_items(ctrf_archive *archive, void *slot, size_t *size, size_t *capacity,
                        size_t item_size);
#define CTRF_ARCHIVE_VECTOR(archive, vector)                                                       \
    ctrf_archive_items(archive, &(vector).at, &(vector).size, &(vector).capacity,                  \
                       CTRF_ITEM_SIZE(vector))

/* `width` is the length of every string, or 0 if they differ. */
void ctrf_archive_strings(ctrf_archive *archive, ctrf_strings *strings, size_t width);

void ctrf_archive_refuse(ctrf_archive *archive, const char *cause);

#endif
