/* Whole reads and writes, and replacing a file safely. */
#ifndef CTRF_BASE_FILES_H
#define CTRF_BASE_FILES_H

#include "base/memory.h"

/* Both set errno and return false unless all `size` bytes were moved. */
bool ctrf_read_at(int file, void *bytes, size_t size, uint64_t offset);
bool ctrf_write_at(int file, const void *bytes, size_t size, uint64_t offset);

/* Afterwards `path` holds the new bytes, on disk, or after a failure or a crash the old ones. */
ctrf_status_t ctrf_replace_file(const char *path, const void *bytes, size_t size,
                                ctrf_error_t *error);

#endif
