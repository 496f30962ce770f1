/* Takes bytes through the command's whole input path, as if they were a user's file. */
#ifndef CTRF_TESTS_FUZZ_READ_FILE_H
#define CTRF_TESTS_FUZZ_READ_FILE_H

#include "input/reader.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static inline void require(bool condition) {
    if (!condition)
        abort();
}

/* Returns the number of documents, or -1 if the file is refused. */
static inline long read_documents(reader_t *reader, ctrf_error_t *error) {
    ctrf_corpus_t *corpus;
    require(ctrf_corpus_create(&corpus, error) == CTRF_OK);
    int status = reader_fill(reader, corpus, SIZE_MAX, SIZE_MAX, error);
    long count = (long)ctrf_corpus_size(corpus);
    ctrf_corpus_free(corpus);
    require(status < 0 || (size_t)count == reader->tally.rows);
    return status < 0 ? -1 : count;
}

/* A refusal must have a message, and a second pass must give what the first gave. */
static inline void read_file(const uint8_t *data, size_t size, file_options_t file) {
    char path[64];
    int descriptor = memfd_create("input", 0);
    require(descriptor >= 0 && write(descriptor, data, size) == (ssize_t)size);
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    file.path = path;
    request_t request = {.response_use = RESPONSES_OPTIONAL, .wants_id = true};
    reader_t reader = {0};
    ctrf_error_t error = {0};
    long count =
        reader_open(&reader, &file, &request, &error) ? -1 : read_documents(&reader, &error);
    if (count < 0)
        require(error.message[0] != '\0');
    else
        require(reader_restart(&reader, &error) == 0 && read_documents(&reader, &error) == count);
    reader_close(&reader);
    close(descriptor);
}

#endif
