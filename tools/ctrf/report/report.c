#include "report/report.h"

#include "report/quotes.h"
#include "report/reviews.h"
#include "report/summary.h"

/* The files in page/, joined at build time. The data follows them. */
static const unsigned char page[] = {
#include "report/page.inc"
};

struct report {
    char *title, *group_column;
    reviews_t reviews;
    quotes_t *quotes;
};

report_t *report_begin(const ctrf_model_t *model, const char *title, const char *group_column) {
    report_t *report = allocated(calloc(1, sizeof *report));
    report->title = allocated(strdup(title));
    report->group_column = allocated(strdup(group_column ? group_column : ""));
    report->reviews.model = model;
    report->quotes = quotes_create(model);
    return report;
}

int report_add(report_t *report, const ctrf_result_t *result, const report_document_t *documents,
               ctrf_error_t *error) {
    for (size_t row = 0; row < ctrf_result_size(result); row++)
        reviews_add(&report->reviews, result, row, &documents[row]);
    return quotes_add(report->quotes, result, documents, error);
}

void report_finish(report_t *report, FILE *out) {
    reviews_t *reviews = &report->reviews;
    char *json = summary_json(reviews->model, report->quotes, report->title, report->group_column,
                              reviews->count);
    buffer_t summary = {0}, overview = {0};
    buffer_text(&summary, json);
    block_flush(&summary, "summary", &overview);
    reviews_finish(reviews, &overview);
    free(summary.bytes);
    free(json);
    fwrite(page, 1, sizeof page, out);
    /* The overview is drawn while the browser still reads the texts, which are most of the file. */
    fputs(overview.bytes, out);
    fputs("<script>showReport();</script>\n", out);
    fputs(reviews->count ? reviews->written.bytes : "", out);
    fputs("<div id=\"end\"></div></body></html>\n", out);
    free(overview.bytes);
}

void report_free(report_t *report) {
    if (!report)
        return;
    quotes_free(report->quotes);
    reviews_free(&report->reviews);
    free(report->group_column);
    free(report->title);
    free(report);
}
