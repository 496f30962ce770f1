/* The formats of `ctrf summarize`. The report's data are made of the same pieces of JSON. */
#ifndef CTRF_COMMAND_FINDINGS_FORMATS_H
#define CTRF_COMMAND_FINDINGS_FORMATS_H

#include "findings/findings.h"
#include "output/sink.h"

typedef int findings_writer_fn(const findings_t *findings, sink_t *sink, ctrf_error_t *error);
findings_writer_fn write_findings_as_text, write_findings_as_json, write_findings_as_csv;

/* No estimate is known better than this. */
enum { ESTIMATE_DIGITS = 6 };

/* Each of these adds members to a JSON object that is open. */

/* Each measure's value, interval and count; and with `tested`, whether it differs. */
void put_measures(buffer_t *out, const estimates_t *estimates, size_t topic, bool tested);
/* The phrases and quotes of complaint and of praise. */
void put_excerpts(buffer_t *out, const findings_t *findings, int32_t kind, size_t part,
                  size_t topic);
/* "reviews", "prediction" and "rating"; and of a group or period, "name" and "thin". */
void put_part_facts(buffer_t *out, const findings_t *findings, int32_t kind, size_t part);
/* "topics", and whether any of them differs. */
void put_part_topics(buffer_t *out, const findings_t *findings, int32_t kind, size_t part);

/* Adds a JSON list of at most `most`. */
void put_quotes(buffer_t *out, const findings_t *findings, int32_t kind, size_t part, size_t topic,
                int32_t ranking, int32_t output, size_t most);

/* Adds an estimate and its interval, as in "38% (36 to 40)", rounded to what that supports. */
void add_estimate(buffer_t *out, const double *estimate, int32_t measure, bool is_change);

#endif
