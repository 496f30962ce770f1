#include "model/figures.h"

#include <math.h>

ctrf_status_t ctrf_figures_add(ctrf_figures_t *figures, const char *name, int32_t output,
                               double value, ctrf_error_t *error) {
    if (!isfinite(value))
        return CTRF_OK;
    ctrf_figure figure = {.output = output, .value = value};
    memcpy(figure.name, name, strnlen(name, sizeof figure.name - 1));
    return CTRF_PUSH(figures->list, figure, error);
}

void ctrf_figures_free(ctrf_figures_t *figures) {
    if (figures)
        free(figures->list.at);
    free(figures);
}

size_t ctrf_figures_count(const ctrf_figures_t *figures) {
    return figures ? figures->list.size : 0;
}

const char *ctrf_figures_name(const ctrf_figures_t *figures, size_t figure) {
    return figure < ctrf_figures_count(figures) ? figures->list.at[figure].name : NULL;
}

int32_t ctrf_figures_output(const ctrf_figures_t *figures, size_t figure) {
    return figure < ctrf_figures_count(figures) ? figures->list.at[figure].output : -1;
}

double ctrf_figures_value(const ctrf_figures_t *figures, size_t figure) {
    return figure < ctrf_figures_count(figures) ? figures->list.at[figure].value : NAN;
}

double ctrf_figures_find(const ctrf_figures_t *figures, const char *name, int32_t output) {
    for (size_t i = 0; name && i < ctrf_figures_count(figures); i++)
        if (figures->list.at[i].output == output && !strcmp(figures->list.at[i].name, name))
            return figures->list.at[i].value;
    return NAN;
}
