#include "fit/readout/rows.h"

#include "fit/data/progress.h"
#include "fit/readout/term_priors.h"
#include "infer/explain.h"

#include <math.h>

enum { FAMILY_LETTERS = 4 };
/* Without word weights the other columns are this much longer, so that a row is about as long. */
static const double LENGTH_WITHOUT_WORDS = 5;

ctrf_status_t ctrf_find_families(ctrf_design *design, ctrf_error_t *error) {
    const ctrf_strings *words = &design->set->vocabulary->words;
    ctrf_strings prefixes = {0};
    ctrf_status_t status = CTRF_RESIZE(design->families, ctrf_strings_size(words), error);
    for (size_t word = 0; word < design->families.size && status == CTRF_OK; word++) {
        size_t length;
        const char *text = ctrf_strings_get(words, word, &length);
        status = ctrf_strings_add(&prefixes, text, ctrf_prefix_length(text, length, FAMILY_LETTERS),
                                  &design->families.at[word], error);
    }
    design->family_count = ctrf_strings_size(&prefixes);
    ctrf_strings_free(&prefixes);
    return status;
}

static ctrf_status_t write_word_cells(const ctrf_design *design, size_t document, size_t number,
                                      ctrf_error_t *error) {
    ctrf_design_worker *worker = &design->workers[number];
    ctrf_cell_list *cells = &worker->cells;
    ctrf_record record;
    size_t first = cells->size;
    CTRF_TRY(ctrf_fetch(design->set, document, number, &record, error));
    CTRF_TRY(ctrf_read_terms(&worker->explainer.reading, &design->readout->terms, &record, error));
    CTRF_TRY(ctrf_words_block.write_cells(design->readout, &worker->explainer, 0, cells, error));

    /* A family's amount is the sum of its words'. */
    size_t members = design->families.size ? worker->explainer.reading.found_words - 1 : 0;
    CTRF_TRY(ctrf_index_reset(&worker->families, members, error));
    CTRF_TRY(CTRF_RESERVE(*cells, cells->size + members, error));
    const ctrf_cell *words = cells->at + first;
    ctrf_cell *families = memset(cells->at + cells->size, 0, members * sizeof *families);
    for (size_t i = 0; i < members; i++) {
        if (design->kinds.at[words[i].term] & CTRF_TERM_PAUSE)
            continue;
        size_t column = ctrf_family_column(design, words[i].term);
        ctrf_cell *family = &families[ctrf_index_number(&worker->families, column)];
        *family = (ctrf_cell){(uint32_t)column, family->value + words[i].value};
    }
    cells->size += worker->families.keys.size;
    return CTRF_OK;
}

/* The polarities of a document's terms, as they would be without its own response. */
static ctrf_status_t set_polarities(const ctrf_design *design, size_t document,
                                    ctrf_explainer *explainer, ctrf_error_t *error) {
    ctrf_target_moments own = {0};
    if (document >= design->folds[0].end)
        own = ctrf_target_moments_of(&design->set->targets, document);
    CTRF_TRY(ctrf_explainer_read(explainer, &design->readout->terms, error));
    CTRF_TRY(CTRF_RESIZE(explainer->polarities, explainer->reading.found.size, error));
    for (size_t i = 1; i < explainer->reading.found.size; i++) {
        const ctrf_found_term *found = &explainer->reading.found.at[i];
        explainer->polarities.at[i] =
            ctrf_term_polarity(design, design->folds, found->term, own, ctrf_amount(found));
    }
    return CTRF_OK;
}

/* The blocks other than the word weights, whose columns follow the topics; or NULL. */
static const ctrf_readout_block *topic_block(const ctrf_design *design, size_t number) {
    return number == CTRF_BLOCK_WORDS ? NULL : ctrf_readout_block_at(design->readout, number);
}

static ctrf_status_t write_topic_cells(const ctrf_design *design, size_t document, size_t number,
                                       ctrf_error_t *error) {
    ctrf_design_worker *worker = &design->workers[number];
    ctrf_record record;
    CTRF_TRY(ctrf_fetch_and_infer(design->set, design->topics, document, number, &record, error));
    ctrf_explainer_begin(&worker->explainer, &record, &design->set->workers[number].posterior);
    if (ctrf_readout_has(design->readout, CTRF_BLOCK_POLARITY))
        CTRF_TRY(set_polarities(design, document, &worker->explainer, error));
    for (size_t b = 0; b < CTRF_BLOCK_KINDS; b++)
        if (topic_block(design, b))
            CTRF_TRY(topic_block(design, b)->write_cells(design->readout, &worker->explainer,
                                                         (uint32_t)design->first_column[b],
                                                         &worker->cells, error));
    return CTRF_OK;
}

typedef struct {
    const ctrf_design *design;
    ctrf_chunks *chunks;
    ctrf_status_t (*write_row)(const ctrf_design *, size_t document, size_t worker, ctrf_error_t *);
} writing;

static ctrf_status_t write_task(void *context, size_t task, size_t number, ctrf_error_t *error) {
    const writing *job = context;
    const ctrf_design *design = job->design;
    ctrf_design_worker *worker = &design->workers[number];
    size_t first = task * design->each,
           rows = ctrf_task_end(task, design->set->documents, design->each) - first;
    worker->cells.size = 0;
    CTRF_TRY(CTRF_RESIZE(worker->chunk, rows * sizeof(uint32_t), error));
    for (size_t row = 0; row < rows; row++) {
        CTRF_TRY(job->write_row(design, first + row, number, error));
        ((uint32_t *)worker->chunk.at)[row] = (uint32_t)worker->cells.size;
    }
    CTRF_TRY(CTRF_APPEND(worker->chunk, worker->cells.at, worker->cells.size * sizeof(ctrf_cell),
                         error));
    return ctrf_store_add(design->set->store, worker->chunk.at, worker->chunk.size,
                          &job->chunks->at[task], error);
}

static ctrf_status_t write_chunks(writing job, ctrf_error_t *error) {
    size_t tasks = ctrf_task_count(job.design->set->documents, job.design->each);
    CTRF_TRY(CTRF_RESIZE(*job.chunks, tasks, error));
    return ctrf_pool_run(job.design->set->pool, tasks, write_task, &job, error);
}

static ctrf_status_t sum_topic_cells(ctrf_design *design, ctrf_error_t *error) {
    enum { SAMPLE_CHUNKS = 2048 };
    CTRF_TRY(CTRF_ZEROED(design->topic_sums, 2 * (design->columns - design->constant), error));
    for (size_t number = 0; number < CTRF_MIN(design->topic_cells.size, SAMPLE_CHUNKS); number++) {
        ctrf_chunk chunk;
        CTRF_TRY(ctrf_design_chunk(design, number, 0, &chunk, error));
        for (size_t document = chunk.first; document < chunk.end; document++) {
            ctrf_cells cells = ctrf_chunk_cells(&chunk, chunk.topics, document);
            for (size_t i = 0; i < cells.size; i++) {
                double *sums = design->topic_sums.at + 2 * (cells.at[i].term - design->constant);
                sums[0]++;
                sums[1] += cells.at[i].value * cells.at[i].value;
            }
        }
    }
    return CTRF_CLUSTER_SUM(design->set->cluster, design->topic_sums.at, design->topic_sums.size,
                            error);
}

static void set_group_variance(ctrf_design *design, size_t first, ctrf_column_group group) {
    const double *sums = design->topic_sums.at + 2 * (first - design->constant);
    double squares = 0, length = group.length;
    for (size_t i = 0; i < group.count; i++)
        squares += sums[2 * i + 1];
    if (!ctrf_readout_has(design->readout, CTRF_BLOCK_WORDS))
        length *= LENGTH_WITHOUT_WORDS;
    double variance =
        sums[0] > 0 ? length * length / fmax(squares / sums[0], group.least * group.least) : 0;
    for (size_t f = 0; f <= design->fold_count; f++)
        for (size_t i = 0; i < group.count; i++)
            design->folds[f].variances.at[first + i] = (float)variance;
}

static void set_topic_variances(ctrf_design *design) {
    for (size_t b = 0; b < CTRF_BLOCK_KINDS; b++) {
        for (size_t number = 0; topic_block(design, b); number++) {
            ctrf_column_group group = topic_block(design, b)->group(design->readout, number);
            if (!group.count)
                break;
            set_group_variance(design, design->first_column[b] + group.first, group);
        }
    }
}

static void number_columns(ctrf_design *design) {
    const ctrf_readout *readout = design->readout;
    design->terms = ctrf_readout_reads_terms(readout) ? ctrf_term_count(&readout->terms) : 0;
    design->columns = design->constant = design->terms + 2 * design->family_count;
    for (size_t b = 0; b < CTRF_BLOCK_KINDS; b++) {
        if (!topic_block(design, b))
            continue;
        design->first_column[b] = design->columns;
        design->columns += topic_block(design, b)->columns(readout);
    }
}

ctrf_status_t ctrf_write_rows(ctrf_design *design, ctrf_error_t *error) {
    const ctrf_training_set *set = design->set;
    const ctrf_readout *readout = design->readout;
    CTRF_TRY(CTRF_NEW(design->workers, set->pool->size, error));
    number_columns(design);
    if (design->terms) {
        CTRF_TRY(ctrf_classify_terms(&readout->terms, set->vocabulary, set->pipeline,
                                     &design->kinds, error));
        ctrf_pool_stage(set->pool, "reading words", CTRF_PAIRS_COUNTED, CTRF_WORDS_READ);
        CTRF_TRY(write_chunks((writing){design, &design->word_cells, write_word_cells}, error));
        CTRF_TRY(ctrf_collect_term_statistics(design, error));
    }
    /* One by one, so that each fold can take the memory that the last one's statistics left. */
    for (ctrf_fold *fold = design->folds; fold <= design->folds + design->fold_count; fold++) {
        CTRF_TRY(CTRF_ZEROED(fold->variances, design->columns, error));
        CTRF_TRY(CTRF_ZEROED(fold->weights, readout->outputs.size * design->columns, error));
        CTRF_TRY(CTRF_ZEROED(fold->alphas, readout->outputs.size * set->documents, error));
        CTRF_TRY(CTRF_ZEROED(fold->factors, set->documents, error));
        CTRF_TRY(CTRF_ZEROED(fold->squares, set->documents, error));
        if (ctrf_readout_has(readout, CTRF_BLOCK_WORDS))
            CTRF_TRY(ctrf_set_term_priors(design, fold, error));
    }
    ctrf_pool_stage(set->pool, "reading topics", CTRF_WORDS_READ, CTRF_TOPICS_READ);
    CTRF_TRY(write_chunks((writing){design, &design->topic_cells, write_topic_cells}, error));
    CTRF_TRY(sum_topic_cells(design, error));
    set_topic_variances(design);
    return CTRF_OK;
}

/* The families come last in a row, and are left out of the
 * factor, since inference does not know them. */
static ctrf_status_t measure_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    ctrf_design *design = context;
    ctrf_chunk chunk;
    CTRF_TRY(ctrf_design_chunk(design, task, worker, &chunk, error));
    for (size_t document = chunk.first; document < chunk.end; document++) {
        ctrf_row row = ctrf_design_row(design, design->folds, &chunk, document);
        ctrf_cells terms = row.scaled, families = {0};
        while (terms.size && terms.at[terms.size - 1].term >= design->terms)
            families = (ctrf_cells){terms.at + --terms.size, families.size + 1};
        for (ctrf_fold *fold = design->folds; fold <= design->folds + design->fold_count; fold++) {
            float squares = ctrf_cells_squares(terms, fold->variances.at);
            float factor = fold->factors.at[document] = ctrf_term_norm(squares);
            const float *freedom = ctrf_fold_freedom(fold);
            if (fold->stiffened.size)
                squares = ctrf_cells_squares(terms, freedom);
            squares += ctrf_cells_squares(families, freedom);
            fold->squares.at[document] =
                factor * factor * squares + ctrf_cells_squares(row.plain, freedom);
        }
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_measure_rows(ctrf_design *design, ctrf_error_t *error) {
    return ctrf_pool_run(design->set->pool, design->topic_cells.size, measure_task, design, error);
}
