/* Errors and notes for the user. A function that takes an error returns -1 when it fills it. */
#ifndef CTRF_COMMAND_MESSAGE_H
#define CTRF_COMMAND_MESSAGE_H

#include "base/printable.h"

#include <ctrf/ctrf.h>

__attribute__((format(printf, 2, 3))) void describe(ctrf_error_t *error, const char *format, ...);

/* Describes an error, and is -1. The arguments may include the error's old message. */
#define FAIL(error, ...) (describe(error, __VA_ARGS__), -1)

/* Turns the library's status into this convention. */
static inline int checked(ctrf_status_t status) {
    return status == CTRF_OK ? 0 : -1;
}

/* If the library's message starts with a document's number, which means nothing to a user, takes
 * that out of it. */
bool take_document_number(ctrf_error_t *error, size_t *document);

/* Writes a line to standard error, unless notes are silenced. */
__attribute__((format(printf, 1, 2))) void note(const char *format, ...);
void silence_notes(void);

/* Writes a line there in any case. */
__attribute__((format(printf, 1, 2))) void warning(const char *format, ...);

/* Writes the error that ends the command. */
void show_error(const ctrf_error_t *error);

/* The start of a user's text, for a message. excerpt(...).text lasts until the end of the
 * statement. */
typedef struct {
    char text[72];
} excerpt_t;
excerpt_t excerpt(const char *text, size_t length);

static inline excerpt_t shown(const char *name) {
    return excerpt(name, strlen(name));
}

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

#endif
