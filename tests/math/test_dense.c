/* The calls into OpenBLAS, whose triangles are the other way round. */
#include "math/dense.h"
#include "support/planted.h"

enum { ORDER = 7, ROWS = 11 };

static void outer_products_fill_the_lower_triangle(void **state) {
    (void)state;
    ctrf_random random = ctrf_random_stream(1, 0);
    double rows[ROWS * ORDER], sum[ORDER * ORDER];
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        rows[i] = random_normal(&random);
    for (size_t i = 0; i < COUNT_OF(sum); i++)
        sum[i] = (double)i;
    ctrf_add_outer_products(sum, rows, ROWS, ORDER);
    for (size_t a = 0; a < ORDER; a++) {
        for (size_t b = 0; b <= a; b++) {
            double expected = (double)(a * ORDER + b);
            for (size_t i = 0; i < ROWS; i++)
                expected += rows[i * ORDER + a] * rows[i * ORDER + b];
            assert_near(sum[a * ORDER + b], expected, 1e-12);
        }
    }
}

/* The matrix r^|a - b| has a tridiagonal inverse, and the determinant (1 - r^2)^(n - 1). */
static void inverse_and_determinant_match_closed_forms(void **state) {
    (void)state;
    const double r = 0.6, rest = 1 - r * r;
    double matrix[ORDER * ORDER] = {0}, log_determinant;
    for (size_t a = 0; a < ORDER; a++)
        for (size_t b = 0; b <= a; b++)
            matrix[a * ORDER + b] = pow(r, (double)(a - b));
    assert_true(ctrf_invert(matrix, ORDER, &log_determinant));
    assert_near(log_determinant, (ORDER - 1) * log(rest), 1e-12);
    for (size_t a = 0; a < ORDER; a++) {
        assert_near(matrix[a * ORDER + a], (a % (ORDER - 1) ? 1 + r * r : 1) / rest, 1e-12);
        for (size_t b = 0; b < a; b++)
            assert_near(matrix[a * ORDER + b], a == b + 1 ? -r / rest : 0, 1e-12);
    }
}

static void a_matrix_that_is_not_positive_definite_is_refused(void **state) {
    (void)state;
    double log_determinant;
    assert_false(ctrf_invert((double[]){1, 0, 2, 1}, 2, &log_determinant));
    assert_false(ctrf_invert((double[]){1, 0, NAN, 1}, 2, &log_determinant));
}

static void eigenvectors_come_in_rows_with_the_smallest_value_first(void **state) {
    (void)state;
    double matrix[] = {2, 0, 0, 0, 7, 0, 1, 0, 2}, values[3], scratch[9];
    const double expected[] = {1, 3, 7}, h = sqrt(0.5), rows[] = {h, 0, -h, h, 0, h, 0, 1, 0};
    assert_true(ctrf_eigen(matrix, 3, values, scratch));
    for (size_t i = 0; i < 3; i++) {
        double cosine = 0;
        for (size_t j = 0; j < 3; j++)
            cosine += matrix[3 * i + j] * rows[3 * i + j];
        assert_near(values[i], expected[i], 1e-12);
        assert_near(fabs(cosine), 1, 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outer_products_fill_the_lower_triangle),
        cmocka_unit_test(inverse_and_determinant_match_closed_forms),
        cmocka_unit_test(a_matrix_that_is_not_positive_definite_is_refused),
        cmocka_unit_test(eigenvectors_come_in_rows_with_the_smallest_value_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
