/* Finding what a corpus is about, without any random choice: directions among the word vectors.
 *
 * A frequent word's point lies between its own vector and its company's. Its weight grows with its
 * topicality, the likeness of those two, so that words that go with anything found no subject. */
#ifndef CTRF_FIT_TOPICS_SUBJECTS_H
#define CTRF_FIT_TOPICS_SUBJECTS_H

#include "fit/topics/context_sums.h"

/* Set the first two, and zero the rest. */
typedef struct {
    const ctrf_context_sums *company; /* of the frequent words, in their vectors */
    const float *free_parts;          /* for each word, what named topics leave of it; or NULL */
    ctrf_floats contexts;             /* each frequent word's company */
    ctrf_floats uses, rows, weights;
    ctrf_floats reduced; /* the rows in fewer dimensions */
    size_t reduced_width, spikes;
    ctrf_floats axes;    /* among those */
    ctrf_floats centres; /* a unit row for each subject */
} ctrf_subjects;

void ctrf_subjects_free(ctrf_subjects *subjects);

/* Sets the contexts and points from some parts of the sample. */
ctrf_status_t ctrf_subjects_place_words(ctrf_subjects *subjects, unsigned parts,
                                        ctrf_error_t *error);

ctrf_points ctrf_subjects_points(const ctrf_subjects *subjects);

/* The next three set `count` centres. They are apart because only the calling thread may whiten. */
ctrf_status_t ctrf_subjects_reduce(ctrf_subjects *subjects, const float *axes, size_t dimensions,
                                   ctrf_error_t *error);
ctrf_status_t ctrf_subjects_whiten(ctrf_subjects *subjects, size_t count, ctrf_error_t *error);
ctrf_status_t ctrf_subjects_find(ctrf_subjects *subjects, size_t count, ctrf_pool *pool,
                                 size_t worker, ctrf_error_t *error);

/* From the products of a word's company, and of its own vector, with each centre, to the chance
 * that it is on each subject. `company` is replaced. */
void ctrf_subject_memberships(float *company, const float *own, float uses, size_t count);

/* More spikes than this would be noise, in vectors of any width. */
enum { CTRF_MOST_SPIKES = 48 };

#endif
