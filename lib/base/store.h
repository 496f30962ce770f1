/* Keeps a fit's records: in memory up to a budget, and the rest in a scratch file with no name.
 * Any thread may add and read at once. */
#ifndef CTRF_BASE_STORE_H
#define CTRF_BASE_STORE_H

#include "base/memory.h"

#include <pthread.h>

typedef struct {
    const char *block; /* NULL if the record is in the file */
    uint64_t offset;
    size_t size;
} ctrf_place;

typedef struct {
    pthread_mutex_t mutex;
    CTRF_VECTOR(char *) blocks;
    size_t budget;
    const char *directory;
    int file;
    uint64_t file_size;
} ctrf_store;

/* An empty `directory` means $TMPDIR, or else /var/tmp, since /tmp is often memory. */
void ctrf_store_open(ctrf_store *store, size_t budget, const char *directory);
void ctrf_store_close(ctrf_store *store);

ctrf_status_t ctrf_store_add(ctrf_store *store, const void *bytes, size_t size, ctrf_place *place,
                             ctrf_error_t *error);

/* Points `*bytes` at a record, or at any part of one. A record on disk is read into `scratch`. */
ctrf_status_t ctrf_store_read(const ctrf_store *store, ctrf_place place, ctrf_bytes *scratch,
                              const void **bytes, ctrf_error_t *error);

#endif
