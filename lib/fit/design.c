#include "fit/design.h"

#include "fit/update.h"

#include <math.h>

enum { FAMILY_LETTERS = 4 };

void ctrf_design_free(ctrf_design *design) {
    for (ctrf_fold *fold = design->folds; fold <= design->folds + design->fold_count; fold++)
        CTRF_FREE_ALL(fold->evidence.at, fold->variances.at, fold->stiffened.at, fold->weights.at,
                      fold->alphas.at, fold->factors.at, fold->squares.at);
    CTRF_FREE_ALL(design->families.at, design->word_cells.at, design->topic_cells.at,
                  design->term_documents.at, design->topic_sums.at);
}

ctrf_status_t ctrf_design_chunk(ctrf_design *design, size_t number, size_t worker,
                                ctrf_chunk *chunk, ctrf_error_t *error) {
    ctrf_fit *fit = design->fit;
    const void *words = NULL, *topics = NULL;
    if (design->word_cells.size)
        CTRF_TRY(ctrf_store_read(&fit->store, design->word_cells.at[number],
                                 &fit->workers[worker].fetched, &words, error));
    if (design->topic_cells.size)
        CTRF_TRY(ctrf_store_read(&fit->store, design->topic_cells.at[number],
                                 &fit->workers[worker].written, &topics, error));
    *chunk = (ctrf_chunk){number * design->each,
                          ctrf_task_end(number, fit->documents, design->each), words, topics};
    return CTRF_OK;
}

ctrf_row ctrf_design_row(const ctrf_design *design, const ctrf_fold *fold, const ctrf_chunk *chunk,
                         size_t document) {
    ctrf_row row = {.plain = ctrf_chunk_cells(chunk, chunk->topics, document),
                    .factor = fold->factors.at[document],
                    .squares = fold->squares.at[document]};
    if (ctrf_readout_has_word_weights(&design->fit->model->readout))
        row.scaled = ctrf_chunk_cells(chunk, chunk->words, document);
    return row;
}

static ctrf_status_t find_families(ctrf_design *design, size_t *count, ctrf_error_t *error) {
    const ctrf_strings *words = &design->fit->model->vocabulary.words;
    ctrf_strings prefixes = {0};
    ctrf_status_t status = CTRF_RESIZE(design->families, ctrf_strings_size(words), error);
    for (size_t word = 0; word < design->families.size && status == CTRF_OK; word++) {
        size_t length;
        const char *text = ctrf_strings_get(words, word, &length);
        status = ctrf_strings_add(&prefixes, text, ctrf_prefix_length(text, length, FAMILY_LETTERS),
                                  &design->families.at[word], error);
    }
    *count = ctrf_strings_size(&prefixes);
    ctrf_strings_free(&prefixes);
    return status;
}

/* Makes room for this many more cells in the chunk that a worker is writing. */
static ctrf_status_t open_row(ctrf_worker *worker, size_t most, ctrf_cell **cells,
                              ctrf_error_t *error) {
    CTRF_TRY(CTRF_RESERVE(worker->written, worker->written.size + most * sizeof **cells, error));
    *cells = (ctrf_cell *)(worker->written.at + worker->written.size);
    return CTRF_OK;
}

static void close_row(ctrf_worker *worker, const ctrf_cell *end) {
    worker->written.size = (size_t)((const char *)end - worker->written.at);
}

static ctrf_status_t write_word_cells(ctrf_design *design, size_t document, size_t worker_number,
                                      ctrf_error_t *error) {
    ctrf_worker *worker = &design->fit->workers[worker_number];
    const ctrf_reading *reading = &worker->explainer.reading;
    ctrf_record record;
    ctrf_cell *cell;
    CTRF_TRY(ctrf_fit_fetch(design->fit, document, worker_number, &record, error));
    CTRF_TRY(ctrf_read_terms(&worker->explainer.reading, &design->fit->model->readout.terms,
                             &record, error));
    CTRF_TRY(open_row(worker, reading->found.size + reading->found_words, &cell, error));
    const ctrf_cell *words = cell;
    for (const ctrf_found_term *found = reading->found.at + 1;
         found < reading->found.at + reading->found.size; found++)
        *cell++ = (ctrf_cell){found->term, found->emphasis * ctrf_saturation(found)};

    /* A family's amount is the sum of its words', so its weight can be folded into theirs. */
    ctrf_index *index = &worker->encoder.index;
    size_t members = design->families.size ? reading->found_words - 1 : 0;
    CTRF_TRY(ctrf_index_reset(index, members, error));
    memset(cell, 0, members * sizeof *cell);
    for (size_t i = 0; i < members; i++) {
        size_t column = ctrf_family_column(design, words[i].term);
        ctrf_cell *family = &cell[ctrf_index_number(index, column)];
        *family = (ctrf_cell){(uint32_t)column, family->value + words[i].value};
    }
    close_row(worker, cell + index->keys.size);
    return CTRF_OK;
}

/* Like the explainer's own rates of praise and blame, but without the document's own evidence. */
static void set_polarity_rates(const ctrf_design *design, size_t document,
                               ctrf_explainer *explainer) {
    ctrf_witness witness = {0, 0, 0};
    if (document >= design->folds[0].end)
        witness = ctrf_witness_of(design->fit, document);
    for (size_t i = 1; i < explainer->reading.found.size; i++) {
        const ctrf_found_term *found = &explainer->reading.found.at[i];
        explainer->rates.at[i] = ctrf_term_polarity(design, design->folds, found->term, witness,
                                                    found->emphasis * ctrf_saturation(found));
    }
    ctrf_explainer_split_polarities(explainer);
}

/* Writes a row of counts by topic, less `centres` unless that is NULL, and returns their total. */
static float write_counts(const ctrf_design *design, size_t row, const float *counts,
                          const float *centres, ctrf_cell **cell) {
    uint32_t column = (uint32_t)ctrf_topic_column(design, row, 0);
    float total = 0;
    for (uint32_t k = 0; k < design->fit->model->topics.count; k++) {
        *(*cell)++ = (ctrf_cell){column + k, counts[k] - (centres ? centres[k] : 0)};
        total += counts[k];
    }
    return total;
}

static ctrf_status_t write_topic_cells(ctrf_design *design, size_t document, size_t worker_number,
                                       ctrf_error_t *error) {
    const ctrf_model_t *model = design->fit->model;
    const ctrf_readout *readout = &model->readout;
    ctrf_worker *worker = &design->fit->workers[worker_number];
    size_t topics = model->topics.count, stride = model->topics.stride;
    size_t channels = readout->rows - readout->feature_rows;
    ctrf_record record;
    CTRF_TRY(ctrf_fit_infer(design->fit, document, worker_number, &record, error));
    CTRF_TRY(ctrf_explainer_read(&worker->explainer, model, &record, channels, error));
    if (channels)
        set_polarity_rates(design, document, &worker->explainer);
    CTRF_TRY(ctrf_explainer_count(&worker->explainer, &record, &worker->posterior, error));

    const float *counts = worker->explainer.counts.at;
    ctrf_cell *cell;
    CTRF_TRY(open_row(worker, 1 + (record.count.features + channels) * (topics + 1), &cell, error));
    *cell++ = (ctrf_cell){(uint32_t)design->constant, 1};
    write_counts(design, 0, counts, model->topics.shares.at, &cell);
    for (size_t m = 1; m < record.count.features; m++) {
        size_t row = record.features[m];
        if (row >= readout->feature_rows ||
            model->vocabulary.features.at[row].kind == CTRF_FEATURE_LINK)
            continue;
        float total = write_counts(design, row, counts + m * stride, NULL, &cell);
        *cell++ = (ctrf_cell){(uint32_t)ctrf_topic_column(design, row, topics), total};
    }
    if (channels) {
        size_t row = readout->feature_rows;
        counts += record.count.features * stride;
        float praise = write_counts(design, row, counts, NULL, &cell);
        float blame = write_counts(design, row + 1, counts + stride, NULL, &cell);
        *cell++ = (ctrf_cell){(uint32_t)ctrf_topic_column(design, row, topics), praise + blame};
        *cell++ = (ctrf_cell){(uint32_t)ctrf_topic_column(design, row + 1, topics), praise - blame};
    }
    close_row(worker, cell);
    return CTRF_OK;
}

typedef struct {
    ctrf_design *design;
    ctrf_chunks *chunks;
    ctrf_status_t (*write_row)(ctrf_design *, size_t document, size_t worker, ctrf_error_t *);
} writing;

static ctrf_status_t write_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    const writing *job = context;
    ctrf_fit *fit = job->design->fit;
    ctrf_bytes *bytes = &fit->workers[worker].written;
    size_t first = task * job->design->each;
    size_t rows = ctrf_task_end(task, fit->documents, job->design->each) - first;
    CTRF_TRY(CTRF_RESIZE(*bytes, rows * sizeof(uint32_t), error));
    for (size_t row = 0; row < rows; row++) {
        CTRF_TRY(job->write_row(job->design, first + row, worker, error));
        ((uint32_t *)bytes->at)[row] =
            (uint32_t)((bytes->size - rows * sizeof(uint32_t)) / sizeof(ctrf_cell));
    }
    return ctrf_store_add(&fit->store, bytes->at, bytes->size, &job->chunks->at[task], error);
}

static ctrf_status_t write_chunks(writing job, ctrf_error_t *error) {
    size_t tasks = ctrf_task_count(job.design->fit->documents, job.design->each);
    CTRF_TRY(CTRF_RESIZE(*job.chunks, tasks, error));
    return ctrf_pool_run(&job.design->fit->pool, tasks, write_task, &job, error);
}

/* For each column from the constant on: the documents of a sample that have it, and its squares. */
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
    return CTRF_CLUSTER_SUM(&design->fit->cluster, design->topic_sums.at, design->topic_sums.size,
                            error);
}

/* Gives some columns one variance, so that together they have this length in a typical row that has
 * them. The word cells have a length of 1. Columns shorter than `least` barely vary, and
 * stretching them would only fit noise with huge weights. */
static void scale_columns(ctrf_design *design, size_t first, size_t count, double length,
                          double least) {
    const double *sums = design->topic_sums.at + 2 * (first - design->constant);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += sums[2 * i + 1];
    if (!ctrf_readout_has_word_weights(&design->fit->model->readout))
        length *= 5; /* so that a row is about as long as one with words */
    double variance = sums[0] > 0 ? length * length / fmax(squares / sums[0], least * least) : 0;
    for (size_t f = 0; f <= design->fold_count; f++)
        for (size_t i = 0; i < count; i++)
            design->folds[f].variances.at[first + i] = (float)variance;
}

static void scale_topic_cells(ctrf_design *design) {
    const ctrf_readout *readout = &design->fit->model->readout;
    size_t topics = design->fit->model->topics.count;
    scale_columns(design, design->constant, 1, 0.14, 1);
    scale_columns(design, ctrf_topic_column(design, 0, 0), topics, 0.1, 0.2);
    for (size_t row = 1; row < readout->rows; row++) {
        scale_columns(design, ctrf_topic_column(design, row, 0), topics, 0.05, 0.003);
        scale_columns(design, ctrf_topic_column(design, row, topics), 1, 0.15, 0.003);
    }
}

/* Sets each fold's factors and squares. The families come last in a row, and are left out of the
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

ctrf_status_t ctrf_design_build(ctrf_design *design, ctrf_error_t *error) {
    ctrf_fit *fit = design->fit;
    const ctrf_readout *readout = &fit->model->readout;
    size_t families = 0;
    if (ctrf_readout_has_word_weights(readout) && !fit->base)
        CTRF_TRY(find_families(design, &families, error));
    design->each = ctrf_documents_per_task(fit->mean_tokens, fit->model->topics.count);
    design->terms = readout->term_width ? ctrf_term_count(&readout->terms) : 0;
    design->constant = design->terms + 2 * families;
    design->columns = ctrf_topic_column(design, readout->rows, 0);
    if (readout->term_width) {
        ctrf_pool_stage(&fit->pool, "reading words", 0.6, 0.65);
        CTRF_TRY(write_chunks((writing){design, &design->word_cells, write_word_cells}, error));
        CTRF_TRY(ctrf_collect_evidence(design, error));
    }
    /* One by one, so that each fold can take the memory that the last one's evidence left. */
    for (ctrf_fold *fold = design->folds; fold <= design->folds + design->fold_count; fold++) {
        CTRF_TRY(CTRF_ZEROED(fold->variances, design->columns, error));
        CTRF_TRY(CTRF_ZEROED(fold->weights, readout->outputs.size * design->columns, error));
        CTRF_TRY(CTRF_ZEROED(fold->alphas, readout->outputs.size * fit->documents, error));
        CTRF_TRY(CTRF_ZEROED(fold->factors, fit->documents, error));
        CTRF_TRY(CTRF_ZEROED(fold->squares, fit->documents, error));
        if (ctrf_readout_has_word_weights(readout))
            CTRF_TRY(ctrf_weigh_evidence(design, fold, error));
    }
    ctrf_pool_stage(&fit->pool, "reading topics", 0.65, 0.8);
    CTRF_TRY(write_chunks((writing){design, &design->topic_cells, write_topic_cells}, error));
    CTRF_TRY(sum_topic_cells(design, error));
    scale_topic_cells(design);
    if (fit->base)
        CTRF_TRY(ctrf_inherit_weights(design, error));
    return ctrf_pool_run(&fit->pool, design->topic_cells.size, measure_task, design, error);
}
