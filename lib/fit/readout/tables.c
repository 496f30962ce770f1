#include "fit/readout/priors.h"
#include "platform/embed.h"

CTRF_EMBED(ctrf_grade_table, "grades.txt");

const char *ctrf_builtin_grades(void) {
    return ctrf_grade_table;
}
