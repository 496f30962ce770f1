/* A walk through the API, from documents to a saved model and all that it can do, in steps that a
 * test can disturb one at a time. Steps assert nothing and do no floating-point arithmetic or
 * allocation of their own, so they may run on any thread, in any mode, and be measured. */
#ifndef CTRF_TESTS_HOST_WALK_H
#define CTRF_TESTS_HOST_WALK_H

#include "host/host.h"

typedef struct {
    const char *name;
    fit_method method;
    size_t documents;
    int form; /* as in planted.h; documents of tokens also get features of each kind */
    bool streamed;
    const char *settings;
} scenario;

enum { DEFAULT, PAPER, PAPER_MARGIN, CLASSES, SPILLED, THREADED, UNSUPERVISED, SCENARIOS };
extern const scenario scenarios[SCENARIOS];

typedef struct {
    const scenario *scenario;
    ctrf_options_t *options;
    ctrf_corpus_t *corpus;
    ctrf_model_t *model;
    size_t streamed;         /* documents in this pass so far */
    void (*on_stream)(void); /* if not NULL, called whenever the source is read */
    char path[40];
    void *room;      /* for a saved model */
    uint64_t digest; /* of all that the steps have given */
    ctrf_error_t error;
} walk;

/* A step that fails leaves the walk as it was, apart from `error`. */
typedef struct {
    const char *name;
    ctrf_status_t (*take)(walk *);
    bool reports_progress;
} step;

enum { WALK_STEPS = 9 };
extern const step steps[WALK_STEPS];

walk begin_walk(size_t scenario_number);

/* Takes every step, and prints why if one fails. */
bool take_walk(walk *w);

/* Frees the walk and returns its digest. */
uint64_t end_walk(walk *w);

/* The three together. */
uint64_t digest_of_walk(size_t scenario_number);

/* Takes each step again and again, with its first, second, third... disturbance, until one comes
 * too late. `disturb` takes the step and says whether the disturbance came. Each must give
 * `expected` and leave no memory or thread behind, and the walk must end as an undisturbed one
 * does. Returns the number of disturbances. */
typedef bool (*disturbance)(walk *w, const step *next, long number, ctrf_status_t *status);
long disturb_every_step(size_t scenario_number, disturbance disturb, ctrf_status_t expected);

#endif
