#include "platform/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/xattr.h>
static const char OWN_DESCRIPTORS[] = "/proc/self/fd";
#else
static const char OWN_DESCRIPTORS[] = "/dev/fd";
#endif

enum { MOST_LINKS = 40 }; /* as many as Linux follows */

static size_t name_offset(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static const char *folder_of(const char *path, char folder[PATH_MAX]) {
    (void)snprintf(folder, PATH_MAX, "%.*s.", (int)name_offset(path), path);
    return folder;
}

/* Whether the target stands for an open file, as all on the file system of descriptors do. Such a
 * link shows the name that its file had when it was opened, which is not ours to replace. */
static bool names_open_file(ctrf_replacement *r) {
    char folder[PATH_MAX];
    struct stat here, own;
    if (stat(OWN_DESCRIPTORS, &own) != 0 || stat(folder_of(r->target, folder), &here) != 0 ||
        here.st_dev != own.st_dev)
        return false;
    const char *name = r->target + name_offset(r->target);
    char *end;
    long number = strtol(name, &end, 10);
    if (here.st_ino == own.st_ino && end != name && !*end && number >= 0 && number <= INT_MAX)
        r->descriptor = (int)number;
    return true;
}

/* Keeps the first `kept` bytes of the target, and puts `rest` after them. */
static bool set_target(ctrf_replacement *r, size_t kept, const char *rest, size_t length) {
    if (kept + length >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(r->target + kept, rest, length);
    r->target[kept + length] = '\0';
    return true;
}

/* Not realpath: that fails on a link to a file which is yet to be made, and sees through
 * /dev/stdout. */
static ctrf_replace_outcome follow_links(ctrf_replacement *r, const char *path) {
    if (!set_target(r, 0, path, strlen(path)))
        return CTRF_REPLACE_FAILED;
    for (int links = 0; links <= MOST_LINKS; links++) {
        if (names_open_file(r))
            return CTRF_REPLACE_STREAM;
        char next[PATH_MAX];
        ssize_t length = readlink(r->target, next, sizeof next);
        if (length <= 0)
            return CTRF_REPLACE_OPEN;
        if (!set_target(r, next[0] == '/' ? 0 : name_offset(r->target), next, (size_t)length))
            return CTRF_REPLACE_FAILED;
    }
    errno = ELOOP;
    return CTRF_REPLACE_FAILED;
}

/* Not mkstemp: its mode would hide a new file from other users, whatever the umask says. */
static bool create_beside(ctrf_replacement *r, mode_t mode) {
    static atomic_uint serial;
    do {
        if (snprintf(r->temporary, PATH_MAX, "%s.%d-%u.tmp", r->target, getpid(), serial++) >=
            PATH_MAX) {
            errno = ENAMETOOLONG;
            return false;
        }
        r->file = open(r->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    } while (r->file < 0 && errno == EEXIST);
    return r->file >= 0;
}

/* Only root may give a file away, and a user may choose only among their own groups. A change is
 * let pass if the permissions still let the old owner and group read, and let no new group. */
static bool keep_owner(int file, const struct stat *old) {
    if (fchown(file, old->st_uid, old->st_gid) != 0)
        (void)!fchown(file, (uid_t)-1, old->st_gid);
    struct stat now;
    if (fstat(file, &now) != 0)
        return false;
    bool group_reads = old->st_mode & S_IRGRP, others_read = old->st_mode & S_IROTH;
    errno = EPERM;
    return (now.st_uid == old->st_uid || group_reads || others_read) &&
           (now.st_gid == old->st_gid || group_reads == others_read);
}

static bool keep_access_list(const ctrf_replacement *r) {
#if defined(__linux__)
    static const char NAME[] = "system.posix_acl_access";
    char list[8192]; /* a thousand entries */
    ssize_t size = getxattr(r->target, NAME, list, sizeof list);
    if (size >= 0)
        return fsetxattr(r->file, NAME, list, (size_t)size, 0) == 0;
    if (errno == ERANGE)
        return false;
    fremovexattr(r->file, NAME); /* one that came from the folder's default */
#else
    (void)r;
#endif
    return true;
}

ctrf_replace_outcome ctrf_replacement_open(ctrf_replacement *r, const char *path) {
    r->file = r->descriptor = -1;
    r->failed_action = "write";
    /* The system follows the links first, since it forbids some that strangers left in /tmp. */
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && (errno != ENOENT || !*path))
        return CTRF_REPLACE_FAILED;
    if (exists && S_ISDIR(old.st_mode)) {
        errno = EISDIR;
        return CTRF_REPLACE_FAILED;
    }
    ctrf_replace_outcome outcome = follow_links(r, path);
    if (outcome != CTRF_REPLACE_OPEN)
        return outcome;
    if (exists && !S_ISREG(old.st_mode))
        return CTRF_REPLACE_STREAM;

    if (!create_beside(r, exists ? 0600 : 0666))
        return CTRF_REPLACE_FAILED;
    if (!exists ||
        (keep_owner(r->file, &old) && keep_access_list(r) && !fchmod(r->file, old.st_mode & 0777)))
        return CTRF_REPLACE_OPEN;
    r->failed_action = "keep the owner, group and permissions of";
    ctrf_replacement_abandon(r);
    return CTRF_REPLACE_FAILED;
}

static bool sync_to_disk(int file) {
#if defined(F_FULLFSYNC) /* on macOS, fsync leaves the data in the drive's cache */
    if (fcntl(file, F_FULLFSYNC) == 0)
        return true;
#endif
    return fsync(file) == 0;
}

/* Makes a rename durable. Some file systems cannot, and the file is in place by now either way. */
static void sync_folder_of(const char *path) {
    char name[PATH_MAX];
    int folder = open(folder_of(path, name), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        sync_to_disk(folder);
        close(folder);
    }
}

bool ctrf_replacement_commit(ctrf_replacement *r) {
    if (sync_to_disk(r->file)) {
        bool closed = close(r->file) == 0;
        r->file = -1;
        if (closed && rename(r->temporary, r->target) == 0) {
            sync_folder_of(r->target);
            return true;
        }
    }
    ctrf_replacement_abandon(r);
    return false;
}

void ctrf_replacement_abandon(ctrf_replacement *r) {
    int cause = errno;
    if (r->file >= 0)
        close(r->file);
    r->file = -1;
    unlink(r->temporary);
    errno = cause;
}
