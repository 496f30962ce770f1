/* Profiles, similar groups, and what a group is liked and disliked for. */
#include "summary/opinions.h"

/* The first topic that it stands out for, or -1. */
static int standout(ctrf_summary_t *summary, const char *group, int32_t ranking) {
    uint32_t topic;
    size_t found;
    OK(ctrf_summary_standouts, summary, part_named(summary, CTRF_PART_GROUP, group), ranking,
       &topic, 1, &found);
    return found ? (int)topic : -1;
}

static rates unusual(size_t topic, double complaints, double praise) {
    rates truth = USUAL;
    truth.complaints[topic] = complaints;
    truth.praise[topic] = praise;
    return truth;
}

static void groups_are_told_apart(void **state) {
    (void)state;
    ctrf_random random = {1};
    ctrf_summary_t *summary = empty_summary(NULL);
    rates noisy = unusual(2, 0.4, 0.1), tasty = unusual(0, 0.1, 0.7);
    add_drawn(summary, &random, &USUAL, 5000, "usual", NAN);
    add_drawn(summary, &random, &noisy, 300, "noisy", NAN);
    add_drawn(summary, &random, &tasty, 200, "tasty", NAN);
    add_drawn(summary, &random, &noisy, 100, "noisy too", NAN);
    add_drawn(summary, &random, &(rates){.complaints = {0, 0, 1}}, 1, "one review", NAN);
    add_drawn(summary, &random, &noisy, 50, "", NAN);
    assert_int_equal(standout(summary, "noisy", CTRF_RANK_DAMNING), 2);
    assert_int_equal(standout(summary, "tasty", CTRF_RANK_PRAISING), 0);
    assert_int_equal(standout(summary, "one review", CTRF_RANK_DAMNING), -1);
    assert_int_equal(ctrf_summary_part_count(summary, CTRF_PART_GROUP), 5);

    const float *profile = ctrf_summary_profiles(summary) + 2 * TOPICS; /* the second largest's */
    assert_near(profile[2], 0.33, 0.1);
    assert_near(profile[TOPICS + 2], -0.33, 0.1);
    uint32_t groups[2];
    double cosines[2];
    size_t found;
    OK(ctrf_summary_similar_groups, summary, 3, 0, groups, cosines, 2, &found);
    assert_string_equal(ctrf_summary_part_name(summary, CTRF_PART_GROUP, groups[0]), "noisy");
    assert_between(cosines[0], 0.9, 1);
    OK(ctrf_summary_similar_groups, summary, 3, 1, groups, cosines, 2, &found);
    assert_int_equal(found, 1);
    assert_int_equal(groups[0], 0);
    ctrf_summary_free(summary);
}

static bool disliked_for(const char *label, bool named_by_user, const char *group) {
    ctrf_random random = {2};
    ctrf_summary_t *summary = empty_summary(NULL);
    ctrf_summary_topic *topic = &summary->topics.at[2];
    topic->label.size = 0;
    assert_int_equal(CTRF_APPEND(topic->label, label, strlen(label) + 1, NULL), CTRF_OK);
    topic->named_by_user = named_by_user;
    rates truth = unusual(2, 0.6, 0.1);
    add_drawn(summary, &random, &USUAL, 500, "other", NAN);
    add_drawn(summary, &random, &truth, 100, group, NAN);
    bool disliked = standout(summary, group, CTRF_RANK_DAMNING) == 2;
    estimates found = estimates_of(summary, CTRF_PART_GROUP, 1, CTRF_MEASURE_COMPLAINTS), gaps;
    OK(ctrf_summary_compare, summary, CTRF_PART_GROUP, 0, 1, CTRF_MEASURE_COMPLAINTS,
       &gaps.at[0][0]);
    assert_near(found.at[2][CTRF_ESTIMATE_DIFFERS], disliked, 0);
    assert_near(gaps.at[2][CTRF_ESTIMATE_DIFFERS], -disliked, 0);
    ctrf_summary_free(summary);
    return disliked;
}

static void no_group_is_disliked_for_its_own_name(void **state) {
    (void)state;
    assert_false(disliked_for("terminal, british", false, "british-airways"));
    assert_false(disliked_for("galleries ba", false, "British Airways"));
    assert_false(disliked_for("virgin's clubhouse", false, "VirginAtlantic"));
    assert_false(disliked_for("école", false, "L'ÉCOLE"));
    assert_false(disliked_for("Emirates", true, "emirates"));
    assert_true(disliked_for("bar, air", false, "british-airways"));
    assert_true(disliked_for("pool", true, "Pool Hotel"));
}

static void a_group_is_one_in_any_spelling(void **state) {
    (void)state;
    const char *names[] = {"True", "true ", "TRUE", "2.0", "2", "2.5", " "};
    ctrf_summary_t *summary = empty_summary(NULL);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        add_said(summary, "Fine.", 1, 0, names[i]);
    assert_int_equal(ctrf_summary_reviews(summary, CTRF_PART_GROUP,
                                          part_named(summary, CTRF_PART_GROUP, "true")),
                     3);
    assert_int_equal(ctrf_summary_part_count(summary, CTRF_PART_GROUP), 3);
    size_t part;
    OK(ctrf_summary_find_part, summary, CTRF_PART_GROUP, "2.00", &part);
    assert_int_equal(ctrf_summary_reviews(summary, CTRF_PART_GROUP, part), 2);
    ctrf_summary_free(summary);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_are_told_apart),
        cmocka_unit_test(a_group_is_one_in_any_spelling),
        cmocka_unit_test(no_group_is_disliked_for_its_own_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
