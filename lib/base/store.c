#include "base/store.h"

#include "base/files.h"
#include "platform/libc.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

void ctrf_store_open(ctrf_store *store, size_t budget, const char *directory) {
    if (!*directory)
        directory = ctrf_getenv("TMPDIR");
    *store = (ctrf_store){.mutex = PTHREAD_MUTEX_INITIALIZER,
                          .budget = budget,
                          .directory = directory && *directory ? directory : "/var/tmp",
                          .file = -1};
}

void ctrf_store_close(ctrf_store *store) {
    for (size_t i = 0; i < store->blocks.size; i++)
        free(store->blocks.at[i]);
    free(store->blocks.at);
    if (store->file >= 0)
        close(store->file);
    pthread_mutex_destroy(&store->mutex);
}

static ctrf_status_t open_file(ctrf_store *store, ctrf_error_t *error) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/ctrf-XXXXXX", store->directory);
    store->file = mkostemp(path, O_CLOEXEC);
    if (store->file < 0)
        return CTRF_FAIL_IO(error, "make a file in the scratch_directory", store->directory);
    unlink(path);
    return CTRF_OK;
}

/* Sets `*block` to room in memory, or else `*offset` to room in the file. */
static ctrf_status_t claim(ctrf_store *store, size_t size, char **block, uint64_t *offset,
                           ctrf_error_t *error) {
    if (size <= store->budget) {
        ctrf_bytes room = {0};
        CTRF_TRY(CTRF_RESERVE(store->blocks, store->blocks.size + 1, error));
        CTRF_TRY(CTRF_RESERVE(room, size, error));
        *block = store->blocks.at[store->blocks.size++] = room.at;
        store->budget -= size;
        return CTRF_OK;
    }
    if (store->file < 0)
        CTRF_TRY(open_file(store, error));
    *offset = store->file_size;
    store->file_size += size;
    return CTRF_OK;
}

ctrf_status_t ctrf_store_add(ctrf_store *store, const void *bytes, size_t size, ctrf_place *place,
                             ctrf_error_t *error) {
    char *block = NULL;
    uint64_t offset = 0;
    pthread_mutex_lock(&store->mutex);
    ctrf_status_t status = claim(store, size, &block, &offset, error);
    pthread_mutex_unlock(&store->mutex);
    CTRF_TRY(status);
    if (block)
        ctrf_copy(block, bytes, size);
    else if (!ctrf_write_at(store->file, bytes, size, offset))
        return CTRF_FAIL_IO(error, "write in the scratch_directory", store->directory);
    *place = (ctrf_place){block, offset, size};
    return CTRF_OK;
}

ctrf_status_t ctrf_store_read(const ctrf_store *store, ctrf_place place, ctrf_bytes *scratch,
                              const void **bytes, ctrf_error_t *error) {
    if (place.block) {
        *bytes = place.block + place.offset;
        return CTRF_OK;
    }
    scratch->size = 0;
    CTRF_TRY(CTRF_RESERVE(*scratch, place.size, error));
    if (!ctrf_read_at(store->file, scratch->at, place.size, place.offset))
        return CTRF_FAIL_IO(error, "read from the scratch_directory", store->directory);
    *bytes = scratch->at;
    return CTRF_OK;
}
