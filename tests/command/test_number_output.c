/* The command's number formatter against the C library's reader. */
#include "output/json.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void numbers_are_spelled_plainly(void **state) {
    (void)state;
    static const struct {
        double value;
        const char *text;
    } cases[] = {
        {-0.0, "0"},          {-1, "-1"},         {1200, "1200"},    {0.1F, "0.1"},
        {0.00125, "0.00125"}, {2.5e-7, "2.5e-7"}, {0.99999999, "1"}, {9.99999999e-6, "1e-5"},
        {1e300, "1e+300"},    {NAN, "null"}};
    buffer_t out = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buffer_clear(&out);
        put_number(&out, cases[i].value, FLOAT_DIGITS);
        assert_string_equal(out.bytes, cases[i].text);
    }
    free(out.bytes);
}

static void floats_of_every_size_are_read_back_exactly(void **state) {
    (void)state;
    buffer_t out = {0};
    for (uint64_t step = 0; step <= UINT32_MAX; step += 20011) {
        union {
            uint32_t bits;
            float value;
        } number = {(uint32_t)step};
        if (!isfinite(number.value))
            continue;
        buffer_clear(&out);
        add_number(&out, number.value, EXACT_DIGITS);
        assert_true(strtof(out.bytes, NULL) == number.value);
        buffer_clear(&out);
        add_number(&out, number.value, FLOAT_DIGITS);
        assert_true(fabs(strtod(out.bytes, NULL) - number.value) <= 5.001e-7 * fabsf(number.value));
        buffer_clear(&out);
        put_count(&out, step >> step % 32);
        assert_true(strtoull(out.bytes, NULL, 10) == step >> step % 32);
    }
    free(out.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_spelled_plainly),
        cmocka_unit_test(floats_of_every_size_are_read_back_exactly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
