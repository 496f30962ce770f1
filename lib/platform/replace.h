/* Replacing a file so that, whatever happens, its path leads to the old contents or the new ones,
 * and whoever could read it still can. The command compiles this file too, for its outputs. */
#ifndef CTRF_PLATFORM_REPLACE_H
#define CTRF_PLATFORM_REPLACE_H

#include <limits.h>
#include <stdbool.h>

typedef enum {
    CTRF_REPLACE_OPEN,   /* write to `file`, then commit or abandon */
    CTRF_REPLACE_STREAM, /* not to be replaced: a pipe, a device, or a name such as /dev/stdout */
    CTRF_REPLACE_FAILED  /* see errno and `failed_action` */
} ctrf_replace_outcome;

typedef struct {
    int file;                  /* open on `temporary` */
    int descriptor;            /* of a stream that names one of this process's; else -1 */
    const char *failed_action; /* for "cannot ... PATH" */
    char target[PATH_MAX];     /* the path past any symbolic links; it need not exist */
    char temporary[PATH_MAX];
} ctrf_replacement;

/* Makes an empty file beside the target, with the target's owner, group and permissions. */
ctrf_replace_outcome ctrf_replacement_open(ctrf_replacement *replacement, const char *path);

/* Syncs the file, closes it and puts it in place. After a failure it is gone, and errno is set. */
bool ctrf_replacement_commit(ctrf_replacement *replacement);

/* Closes the file and removes it. errno stays as it was. */
void ctrf_replacement_abandon(ctrf_replacement *replacement);

#endif
