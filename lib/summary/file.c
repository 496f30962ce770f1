/* A summary's file, which docs/summary.md describes. */
#include "base/frame.h"
#include "platform/float_mode.h"
#include "summary/summary.h"

#include <math.h>
#include <stdio.h>

enum { TAG_SIZE = 48 };

/* Texts, quotes and phrases are many and small, so each kind lies end to end in one section. A
 * function of this type writes or reads such a run of bytes. */
typedef void run_fn(ctrf_archive *archive, void *object);

static void transfer_run(ctrf_archive *archive, const char *tag, run_fn *run, void *object) {
    ctrf_archive inside = {0};
    if (!archive->from)
        run(&inside, object);
    size_t size = inside.position;
    if (!ctrf_archive_section(archive, tag, &size) && archive->from)
        ctrf_archive_refuse(archive, "a section is missing");
    if (archive->status != CTRF_OK)
        return;
    if (!archive->from) {
        run(archive, object);
        return;
    }
    inside = *archive;
    inside.size = archive->position;
    inside.position -= size;
    run(&inside, object);
    if (inside.position != inside.size)
        ctrf_archive_refuse(&inside, "a section is too long");
    archive->status = inside.status;
}

/* After a failure, reading gives zeros. */
static void transfer_bytes(ctrf_archive *archive, void *bytes, size_t size) {
    const char *taken = archive->from ? ctrf_archive_take(archive, size) : NULL;
    if (!archive->from)
        ctrf_archive_put(archive, bytes, size);
    else if (taken)
        memcpy(bytes, taken, size);
    else
        memset(bytes, 0, size);
}

/* Writes `text` with its NUL, or reads one of under `most` bytes. Gives "" after a failure. */
static const char *transfer_text(ctrf_archive *archive, const char *text, size_t most) {
    if (!archive->from) {
        ctrf_archive_put(archive, text, strlen(text) + 1);
        return text;
    }
    size_t length = strnlen(archive->from + archive->position, archive->size - archive->position);
    if (length >= most)
        ctrf_archive_refuse(archive, "a text is too long");
    text = ctrf_archive_take(archive, length + 1);
    return text ? text : "";
}

static void transfer_names(ctrf_archive *archive, void *object) {
    ctrf_summary_t *summary = object;
    for (size_t i = 0; i < 2 * summary->topics.size && archive->status == CTRF_OK; i++) {
        ctrf_bytes *kept =
            i % 2 ? &summary->topics.at[i / 2].label : &summary->topics.at[i / 2].name;
        const char *text = transfer_text(archive, kept->at, SIZE_MAX);
        if (archive->from && archive->status == CTRF_OK)
            archive->status = CTRF_APPEND(*kept, text, strlen(text) + 1, archive->error);
    }
}

static void transfer_quotes(ctrf_archive *archive, ctrf_quotes *quotes) {
    uint8_t count = (uint8_t)quotes->size;
    transfer_bytes(archive, &count, sizeof count);
    for (size_t i = 0; i < count; i++) {
        float merit = archive->from ? 0 : quotes->at[i].merit;
        transfer_bytes(archive, &merit, sizeof merit);
        const char *text =
            transfer_text(archive, archive->from ? "" : quotes->at[i].text, CTRF_QUOTE_SIZE);
        if (archive->from) {
            ctrf_quote quote;
            ctrf_quote_make(&quote, &(ctrf_passage){.text = text, .end = (uint32_t)strlen(text)},
                            merit);
            ctrf_quotes_offer(quotes, &quote);
        }
    }
}

static void transfer_topic_quotes(ctrf_archive *archive, void *object) {
    ctrf_summary_t *summary = object;
    for (size_t i = 0; i < summary->quotes.size && archive->status == CTRF_OK; i++) {
        if (archive->from && archive->position < archive->size && archive->from[archive->position])
            archive->status =
                ctrf_quotes_reserve(&summary->quotes.at[i], CTRF_TOPIC_QUOTES,
                                    &summary->tables[CTRF_PART_ALL].arena, archive->error);
        transfer_quotes(archive, &summary->quotes.at[i]);
    }
}

/* A list opens with its numbers of buckets and of phrases. */
static void write_excerpts(ctrf_archive *archive, ctrf_excerpts *excerpts) {
    const ctrf_phrases *phrases = &excerpts->phrases;
    ctrf_archive_put(archive, (uint16_t[]){phrases->size, phrases->used}, 2 * sizeof(uint16_t));
    for (size_t slot = 0; slot < (size_t)phrases->size * CTRF_BUCKET_SLOTS; slot++) {
        const ctrf_bucket *bucket = &phrases->buckets[slot / CTRF_BUCKET_SLOTS];
        uint32_t pair[] = {bucket->keys[slot % CTRF_BUCKET_SLOTS],
                           bucket->counts[slot % CTRF_BUCKET_SLOTS]};
        if (!pair[1])
            continue;
        ctrf_archive_put(archive, pair, sizeof pair);
        transfer_text(archive, phrases->spellings ? phrases->spellings[slot].text : "", 0);
    }
    transfer_quotes(archive, &excerpts->quotes);
}

static void read_excerpts(ctrf_archive *archive, ctrf_table *table, ctrf_topic_sums *cell,
                          size_t side) {
    uint16_t sizes[2] = {0};
    transfer_bytes(archive, sizes, sizeof sizes);
    /* Past the table's budget, a list with reviews has nothing. */
    bool quoted = archive->position < archive->size && archive->from[archive->position];
    if (archive->status == CTRF_OK && (sizes[1] || quoted))
        archive->status = ctrf_table_expect(
            table, cell, side, CTRF_MIN(sizes[0], sizes[1]) * CTRF_BUCKET_LOAD, archive->error);
    ctrf_excerpts *excerpts = ctrf_table_excerpts(table, cell, side);
    ctrf_phrases_widen(&excerpts->phrases, sizes[0]);
    for (size_t i = 0; i < sizes[1] && archive->status == CTRF_OK; i++) {
        uint32_t pair[2] = {0};
        transfer_bytes(archive, pair, sizeof pair);
        const char *text = transfer_text(archive, "", CTRF_PHRASE_SIZE);
        ctrf_spelling *spelling =
            pair[1] ? ctrf_phrases_count(&excerpts->phrases, pair[0], pair[1]) : NULL;
        if (spelling)
            memcpy(spelling->text, text, strlen(text) + 1);
    }
    transfer_quotes(archive, &excerpts->quotes);
}

static void transfer_excerpts(ctrf_archive *archive, void *object) {
    ctrf_table *table = object;
    for (size_t i = 0; i < CTRF_SIDES * table->cells.size && archive->status == CTRF_OK; i++) {
        ctrf_topic_sums *cell = &table->cells.at[i / CTRF_SIDES];
        size_t side = i % CTRF_SIDES;
        if (cell->sides[side] && archive->from)
            read_excerpts(archive, table, cell, side);
        else if (cell->sides[side])
            write_excerpts(archive, ctrf_table_excerpts(table, cell, side));
    }
}

static bool sound_part(const ctrf_summary_t *summary, const ctrf_table *table, size_t part) {
    const ctrf_part *sums = &table->parts.at[part];
    size_t length;
    const char *key = ctrf_strings_get(&table->keys, part, &length);
    int32_t last_day = ctrf_day_of_date(CTRF_LAST_YEAR, 12, 31);
    if (table->kind == CTRF_PART_PERIOD
            ? (uint32_t)ctrf_table_period(table, part) >
                  (uint32_t)ctrf_period_of_day(table->unit, last_day)
            : strlen(key) != length || (length == 0) != (table->kind == CTRF_PART_ALL))
        return false;
    for (size_t topic = 0; topic < table->topics; topic++) {
        if (table->cell_numbers.at[part * table->topics + topic] >= table->cells.size)
            return false;
        const ctrf_topic_sums *cell = ctrf_table_cell(table, part, topic);
        if (cell->mentions > sums->reviews ||
            CTRF_MAX(cell->sides[CTRF_COMPLAINT], cell->sides[CTRF_PRAISE]) > cell->mentions ||
            !isfinite(cell->sentiment + cell->sentiment_squares + cell->cost + cell->cost_squares))
            return false;
    }
    return sums->rated <= sums->reviews && sums->reviews <= ctrf_summary_size(summary);
}

static bool sound_table(const ctrf_summary_t *summary, const ctrf_table *table) {
    size_t parts = table->parts.size;
    bool sound =
        ctrf_strings_size(&table->keys) == parts && (table->kind != CTRF_PART_ALL || parts == 1) &&
        table->cell_numbers.size == parts * table->topics && table->cells.size > 0 &&
        table->cells.at[0].mentions == 0 && ctrf_summary_size(summary) <= CTRF_MAX_DOCUMENTS;
    for (size_t part = 0; sound && part < parts; part++)
        sound = sound_part(summary, table, part);
    return sound;
}

static const char *tag_of(char *tag, const ctrf_table *table, const char *name) {
    static const char *const kinds[CTRF_KINDS] = {"all", "groups", "periods"};
    snprintf(tag, TAG_SIZE, "%s.%s", kinds[table->kind], name);
    return tag;
}

static void transfer_table(ctrf_archive *archive, const ctrf_summary_t *summary,
                           ctrf_table *table) {
    char tag[TAG_SIZE];
    if (archive->from) {
        free(table->cells.at); /* the file has the empty cell too */
        memset(&table->cells, 0, sizeof table->cells);
    }
    ctrf_archive_strings(archive, tag_of(tag, table, "keys"), &table->keys,
                         table->kind == CTRF_PART_PERIOD ? sizeof(int32_t) : 0);
#define MEMBER(vector, member)                                                                     \
    CTRF_ARCHIVE_MEMBER(archive, tag_of(tag, table, #member), table->vector, member)
    MEMBER(parts, predictions);
    MEMBER(parts, responses);
    MEMBER(parts, reviews);
    MEMBER(parts, rated);
    CTRF_ARCHIVE_VECTOR(archive, tag_of(tag, table, "cells"), table->cell_numbers);
    MEMBER(cells, sentiment);
    MEMBER(cells, sentiment_squares);
    MEMBER(cells, cost);
    MEMBER(cells, cost_squares);
    MEMBER(cells, mentions);
    MEMBER(cells, sides);
#undef MEMBER
    if (archive->from && archive->status == CTRF_OK && !sound_table(summary, table))
        ctrf_archive_refuse(archive, "its counts disagree");
    if (archive->status == CTRF_OK)
        transfer_run(archive, tag_of(tag, table, "excerpts"), transfer_excerpts, table);
}

static bool sound_head(const ctrf_summary_t *summary, uint32_t unit) {
    size_t topics = summary->topics.size;
    ctrf_days days = summary->days;
    return topics > 0 && topics <= CTRF_MAX_TOPICS && summary->outputs <= CTRF_MAX_OUTPUTS &&
           summary->output < CTRF_MAX(summary->outputs, 1) && summary->shares.size == topics &&
           summary->effects.size == summary->outputs * topics &&
           summary->explained.size == summary->outputs && unit < CTRF_UNITS &&
           days.first >= ctrf_day_of_date(CTRF_FIRST_YEAR, 1, 1) && days.first <= days.last &&
           days.last <= ctrf_day_of_date(CTRF_LAST_YEAR, 12, 31);
}

static void transfer_summary(ctrf_archive *archive, void *object) {
    ctrf_summary_t *summary = object;
    uint32_t unit = summary->tables[CTRF_PART_PERIOD].unit;
    CTRF_ARCHIVE_VALUE(archive, "model", summary->model);
    CTRF_ARCHIVE_VALUE(archive, "outputs", summary->outputs);
    CTRF_ARCHIVE_VALUE(archive, "output", summary->output);
    CTRF_ARCHIVE_VALUE(archive, "has_response", summary->has_response);
    CTRF_ARCHIVE_VALUE(archive, "automatic_period", summary->automatic_period);
    CTRF_ARCHIVE_VALUE(archive, "unit", unit);
    CTRF_ARCHIVE_VALUE(archive, "days.any", summary->days.any);
    CTRF_ARCHIVE_VALUE(archive, "days.first", summary->days.first);
    CTRF_ARCHIVE_VALUE(archive, "days.last", summary->days.last);
    CTRF_ARCHIVE_MEMBER(archive, "topics.least_cost", summary->topics, costs.low);
    CTRF_ARCHIVE_MEMBER(archive, "topics.most_cost", summary->topics, costs.high);
    CTRF_ARCHIVE_MEMBER(archive, "topics.hidden", summary->topics, hidden);
    CTRF_ARCHIVE_MEMBER(archive, "topics.named_by_user", summary->topics, named_by_user);
    CTRF_ARCHIVE_VECTOR(archive, "topics.shares", summary->shares);
    CTRF_ARCHIVE_VECTOR(archive, "topics.effects", summary->effects);
    CTRF_ARCHIVE_VECTOR(archive, "outputs.reviews", summary->explained);
    transfer_run(archive, "topics.names", transfer_names, summary);
    if (archive->from && !sound_head(summary, unit))
        ctrf_archive_refuse(archive, "its sizes disagree");
    if (archive->from && archive->status == CTRF_OK)
        archive->status = ctrf_summary_allocate(summary, (ctrf_unit)unit, archive->error);
    for (size_t kind = 0; kind < CTRF_KINDS && archive->status == CTRF_OK; kind++)
        transfer_table(archive, summary, &summary->tables[kind]);
    transfer_run(archive, "topics.quotes", transfer_topic_quotes, summary);
}

static const ctrf_file_kind SUMMARY_FILE = {"\x89"
                                            "CTRS\r\n",
                                            1, "summary", transfer_summary};

size_t ctrf_summary_saved_size(const ctrf_summary_t *summary) {
    return summary ? ctrf_frame_size(&SUMMARY_FILE, summary) : 0;
}

ctrf_status_t ctrf_summary_save_memory(const ctrf_summary_t *summary, void *bytes, size_t capacity,
                                       ctrf_error_t *error) {
    CTRF_REQUIRE(summary, error);
    CTRF_REQUIRE(bytes, error);
    return ctrf_frame_write(&SUMMARY_FILE, summary, bytes, capacity, error);
}

ctrf_status_t ctrf_summary_save(const ctrf_summary_t *summary, const char *path,
                                ctrf_error_t *error) {
    CTRF_REQUIRE(summary, error);
    CTRF_REQUIRE(path, error);
    return ctrf_frame_save(&SUMMARY_FILE, summary, path, error);
}

ctrf_status_t ctrf_summary_load_memory(const void *bytes, size_t size, ctrf_summary_t **summary,
                                       ctrf_error_t *error) {
    CTRF_REQUIRE(summary, error);
    *summary = NULL;
    CTRF_REQUIRE(bytes, error);
    CTRF_OWN_FLOAT_MODE(host);
    ctrf_archive archive;
    uint64_t version;
    CTRF_TRY(ctrf_frame_open(&SUMMARY_FILE, bytes, size, &archive, &version, error));
    CTRF_TRY(CTRF_NEW(*summary, 1, error));
    transfer_summary(&archive, *summary);
    ctrf_status_t status = ctrf_archive_finish(&archive);
    if (status != CTRF_OK) {
        ctrf_summary_free(*summary);
        *summary = NULL;
    }
    return status;
}

static ctrf_status_t load(const void *bytes, size_t size, void *summary, ctrf_error_t *error) {
    return ctrf_summary_load_memory(bytes, size, summary, error);
}

ctrf_status_t ctrf_summary_load(const char *path, ctrf_summary_t **summary, ctrf_error_t *error) {
    CTRF_REQUIRE(summary, error);
    *summary = NULL;
    CTRF_REQUIRE(path, error);
    return ctrf_frame_load(&SUMMARY_FILE, path, load, summary, error);
}
