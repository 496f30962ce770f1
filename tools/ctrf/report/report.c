#include "report/report.h"

#include "report/overview.h"

/* The files in page/, joined at build time. The data follows them. */
static const unsigned char page[] = {
#include "report/page.inc"
};

void report_write(const findings_t *findings, reviews_t *reviews, const char *title, FILE *out) {
    buffer_t json = {0}, overview = {0};
    put_overview(&json, findings, reviews, title);
    block_flush(&json, "overview", &overview);
    reviews_finish(reviews, &overview);
    free(json.bytes);
    fwrite(page, 1, sizeof page, out);
    /* The overview is drawn while the browser still reads the texts, which are most of the file. */
    fputs(overview.bytes, out);
    fputs("<script>showReport();</script>\n", out);
    fputs(reviews->count ? reviews->written.bytes : "", out);
    fputs("<div id=\"end\"></div></body></html>\n", out);
    free(overview.bytes);
}
