#include "corpus/missing.h"

#include "platform/libc.h"

#include <math.h>
#include <string.h>

bool ctrf_is_missing(const char *list, double value) {
    while (*list) {
        char *end;
        const char *comma = list + strcspn(list, ",");
        if (ctrf_strtod(list, &end) == value && end != list && end + strspn(end, " ") == comma)
            return true;
        list = comma + (*comma != '\0');
    }
    return isnan(value);
}
