/* Categories: document features named "column=value", under one spelling of the value. */
#ifndef CTRF_CORPUS_CATEGORIES_H
#define CTRF_CORPUS_CATEGORIES_H

#include "base/strings.h"

/* The number of `value` among `values`: of itself if it is there, else of the first that is spelled
 * alike, else CTRF_NONE. */
uint32_t ctrf_find_category(const ctrf_strings *values, const char *value);

/* The same for a feature's name, in which the value follows the last '='. */
uint32_t ctrf_find_category_feature(const ctrf_strings *names, const char *name);

#endif
