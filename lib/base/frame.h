/* What surrounds an archive in every file of ours and in every version: a magic number, the version
 * and the size before it, and a checksum after. A newer file is thus told from a damaged one. */
#ifndef CTRF_BASE_FRAME_H
#define CTRF_BASE_FRAME_H

#include "base/archive.h"

typedef struct {
    char magic[8];
    uint64_t version; /* the one that is written, and the newest that is read */
    const char *noun;
    void (*transfer)(ctrf_archive *archive, void *object);
} ctrf_file_kind;

size_t ctrf_frame_size(const ctrf_file_kind *kind, const void *object);
ctrf_status_t ctrf_frame_write(const ctrf_file_kind *kind, const void *object, void *bytes,
                               size_t capacity, ctrf_error_t *error);
ctrf_status_t ctrf_frame_save(const ctrf_file_kind *kind, const void *object, const char *path,
                              ctrf_error_t *error);

/* Checks the frame, and sets up `archive` to read what it holds. */
ctrf_status_t ctrf_frame_open(const ctrf_file_kind *kind, const void *bytes, size_t size,
                              ctrf_archive *archive, uint64_t *version, ctrf_error_t *error);

/* Reads a file, and passes its bytes and `object` to `load`. A failure names the path. */
typedef ctrf_status_t (*ctrf_load_fn)(const void *bytes, size_t size, void *object,
                                      ctrf_error_t *error);
ctrf_status_t ctrf_frame_load(const ctrf_file_kind *kind, const char *path, ctrf_load_fn load,
                              void *object, ctrf_error_t *error);

#endif
