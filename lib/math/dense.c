#include "math/dense.h"

#include "platform/blas_limits.h"
#include "platform/float_mode.h"

#include <math.h>
#include <pthread.h>

/* The Fortran names, because a host that links GSL first captures cblas_*. Fortran's upper triangle
 * is our lower one. The last arguments are the lengths of the strings. */
void dsyrk_(const char *triangle, const char *transpose, const int *n, const int *k,
            const double *alpha, const double *a, const int *lda, const double *beta, double *c,
            const int *ldc, size_t, size_t);
void dpotrf_(const char *triangle, const int *n, double *a, const int *lda, int *info, size_t);
void dpotri_(const char *triangle, const int *n, double *a, const int *lda, int *info, size_t);
void dsyev_(const char *job, const char *triangle, const int *n, double *a, const int *lda,
            double *values, double *work, const int *work_size, int *info, size_t, size_t);

/* Not every build of OpenBLAS is safe for concurrent callers. Holding the mutex across a fork means
 * that a child never inherits it, or OpenBLAS, in the middle of a call. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock(void) {
    pthread_mutex_lock(&mutex);
}

static void unlock(void) {
    pthread_mutex_unlock(&mutex);
}

static void guard_forks(void) {
    pthread_atfork(lock, unlock, unlock);
}

/* OpenBLAS may start threads inside a call, and they would keep our floating-point mode for good.
 */
static void enter(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, guard_forks);
    lock();
    fesetenv(FE_DFL_ENV);
}

static void leave(void) {
    ctrf_float_mode_enter();
    unlock();
}

ctrf_status_t ctrf_dense_prepare(ctrf_error_t *error) {
    static bool has_buffer;
    enter();
    if (!has_buffer && ctrf_has_room(CTRF_BLAS_BUFFER_MB)) {
        int order = 1, failure;
        dpotrf_("U", &order, &(double){1}, &order, &failure, 1);
        has_buffer = true;
    }
    bool ready = has_buffer;
    leave();
    return ready ? CTRF_OK
                 : CTRF_FAIL(error, CTRF_ERROR_MEMORY,
                             "out of memory: a fit needs %d MiB of address space for OpenBLAS; "
                             "raise the limit (ulimit -v or -d)",
                             CTRF_BLAS_BUFFER_MB);
}

void ctrf_add_outer_products(double *sum, const double *rows, size_t count, size_t n) {
    int order = (int)n, rank = (int)count;
    double one = 1;
    enter();
    dsyrk_("U", "N", &order, &rank, &one, rows, &order, &one, sum, &order, 1, 1);
    leave();
}

bool ctrf_invert(double *matrix, size_t n, double *log_determinant) {
    int order = (int)n, failure;
    enter();
    dpotrf_("U", &order, matrix, &order, &failure, 1);
    *log_determinant = 0;
    for (size_t i = 0; !failure && i < n; i++)
        *log_determinant += 2 * log(matrix[i * n + i]);
    if (!failure)
        dpotri_("U", &order, matrix, &order, &failure, 1);
    leave();
    return !failure && isfinite(*log_determinant);
}

bool ctrf_eigen(double *matrix, size_t n, double *values, double *scratch) {
    int order = (int)n, scratch_size = 3 * order, failure;
    enter();
    dsyev_("V", "U", &order, matrix, &order, values, scratch, &scratch_size, &failure, 1, 1);
    leave();
    return !failure;
}
