/* The table of pairs, against the list of the keys that were added. */
#include "base/random.h"
#include "readout/pair_table.h"
#include "support/planted.h"

enum { PAIRS = 40000, FIRST = 7 };

/* Even numbers are added and odd ones are not. Neighbours differ in one bit, as real keys can. */
static uint64_t key_of(size_t number) {
    uint64_t key = ctrf_mix(number / 2 + 1) >> (64 - CTRF_PAIR_BITS);
    return key ^ (uint64_t)(number % 2) << number / 2 % CTRF_PAIR_BITS;
}

static void assert_holds_the_first(const ctrf_pair_table *table, size_t count) {
    static uint64_t keys[2 * PAIRS];
    static uint32_t numbers[2 * PAIRS];
    assert_int_equal(table->keys.size, count);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        keys[i] = key_of(i);
    ctrf_pair_table_find_all(table, keys, COUNT_OF(keys), FIRST, numbers);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        bool added = i % 2 == 0 && i / 2 < count;
        assert_int_equal(ctrf_pair_table_find(table, keys[i]), added ? i / 2 : CTRF_NONE);
        assert_int_equal(numbers[i], added ? FIRST + i / 2 : 0);
    }
}

static void it_finds_what_was_added_and_nothing_else_as_it_grows(void **state) {
    (void)state;
    ctrf_pair_table table = {0};
    assert_int_equal(ctrf_pair_table_find(&table, key_of(0)), CTRF_NONE);
    for (size_t pair = 0; pair < PAIRS; pair++) {
        OK(ctrf_pair_table_add, &table, key_of(2 * pair));
        OK(ctrf_pair_table_add, &table, key_of(pair / 2 * 2));
        if (table.keys.size == table.room)
            assert_holds_the_first(&table, pair + 1);
    }
    assert_holds_the_first(&table, PAIRS);
    ctrf_pair_table_free(&table);
}

static ctrf_status_t take_two(uint64_t first, uint64_t second) {
    char bytes[sizeof(uint64_t) + 2 * (size_t)CTRF_PAIR_BYTES] = {2};
    memcpy(bytes + sizeof(uint64_t), &first, CTRF_PAIR_BYTES);
    memcpy(bytes + sizeof(uint64_t) + CTRF_PAIR_BYTES, &second, CTRF_PAIR_BYTES);
    ctrf_archive archive = {.from = bytes, .size = sizeof bytes, .noun = "model"};
    ctrf_pair_table table = {0};
    ctrf_pair_table_take(&archive, &table);
    if (archive.status == CTRF_OK)
        assert_int_equal(ctrf_pair_table_find(&table, second), 1);
    ctrf_pair_table_free(&table);
    return archive.status;
}

static void a_file_with_a_repeated_or_overlong_key_is_refused(void **state) {
    (void)state;
    assert_int_equal(take_two(key_of(0), key_of(1)), CTRF_OK);
    assert_int_equal(take_two(key_of(0), key_of(0)), CTRF_ERROR_FORMAT);
    assert_int_equal(take_two(key_of(0), UINT64_C(1) << CTRF_PAIR_BITS), CTRF_ERROR_FORMAT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_what_was_added_and_nothing_else_as_it_grows),
        cmocka_unit_test(a_file_with_a_repeated_or_overlong_key_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
