/* In each sentence, the clauses with enough evidence for a topic become the core of a span, which
 * then takes in clauses beside it until it holds an opinion. The named topics go first, and the
 * free ones have the clauses that are left. */
#include "infer/spans.h"

#include <math.h>

/* F1 is highest where a mention's probability is about half of that F1. This is the log odds of
 * 0.345.
 */
static const float LEAST_LOG_ODDS = -0.64F;
/* A clause is in a named topic's core if it has this share of the best clause's evidence. */
static const float LEAST_PART = 0.4F;

/* Bit c stands for clause c of the sentence. */
typedef uint32_t clause_set;
_Static_assert(CTRF_MOST_CLAUSES <= 32, "a set has a bit for each clause");

typedef struct {
    ctrf_span_finder *finder;
    const ctrf_clauses *clauses;
    const ctrf_sentiment_reader *reader;
    size_t names;
    float least_evidence; /* for a named topic */
    clause_set taken;
} sentence;

void ctrf_span_finder_free(ctrf_span_finder *finder) {
    free(finder->spans.at);
    ctrf_clauses_free(&finder->clauses);
}

static bool has(clause_set set, size_t clause) {
    return set >> clause & 1;
}

static clause_set range_of(size_t first, size_t end) {
    return (clause_set)((1ULL << end) - (1ULL << first));
}

static float confidence_of(float log_odds) {
    return 1 / (1 + expf(-log_odds));
}

/* Until it is grown, a span counts in clauses. */
static ctrf_status_t add_core(sentence *s, ctrf_span core, ctrf_error_t *error) {
    s->taken |= range_of(core.first, core.end);
    return CTRF_PUSH(s->finder->spans, core, error);
}

/* The whole sentence decides whether it mentions the topic, and its clauses only where. */
static ctrf_status_t find_named(sentence *s, size_t name, ctrf_error_t *error) {
    const ctrf_clauses *clauses = s->clauses;
    const float *evidence = clauses->evidence.at + name;
    float total = 0, most = 0;
    for (size_t c = 0; c < clauses->count; c++) {
        total += evidence[c * s->names];
        most = CTRF_MAX(most, evidence[c * s->names]);
    }
    if (total < s->least_evidence)
        return CTRF_OK;
    uint32_t topic = clauses->model->topics.named.topics.at[name];
    for (uint32_t first = 0, end; first < clauses->count; first = end) {
        end = first + 1;
        if (evidence[first * s->names] < LEAST_PART * most)
            continue;
        float sum = evidence[first * s->names];
        size_t length = clauses->list[first].words;
        for (; end < clauses->count && evidence[end * s->names] >= LEAST_PART * most &&
               clauses->list[end].opening != CTRF_BREAK_CONTRAST;
             end++) {
            sum += evidence[end * s->names];
            length += clauses->list[end].words;
        }
        float confidence = confidence_of(ctrf_mention_log_odds(sum, length));
        CTRF_TRY(add_core(s, (ctrf_span){first, end, topic, confidence}, error));
    }
    return CTRF_OK;
}

static ctrf_status_t find_free(sentence *s, ctrf_error_t *error) {
    const ctrf_clause *list = s->clauses->list;
    for (uint32_t first = 0, end; first < s->clauses->count; first = end) {
        uint32_t topic = list[first].free_topic;
        end = first + 1;
        if (has(s->taken, first) || topic == CTRF_NONE)
            continue;
        float sum = list[first].free_evidence;
        size_t length = list[first].words;
        for (; end < s->clauses->count && !has(s->taken, end) && list[end].free_topic == topic &&
               list[end].opening != CTRF_BREAK_CONTRAST;
             end++) {
            sum += list[end].free_evidence;
            length += list[end].words;
        }
        float log_odds = ctrf_mention_log_odds(sum, length);
        if (log_odds >= LEAST_LOG_ODDS)
            CTRF_TRY(add_core(s, (ctrf_span){first, end, topic, confidence_of(log_odds)}, error));
    }
    return CTRF_OK;
}

static bool is_neutral(const sentence *s, size_t first, size_t end) {
    const ctrf_clause *list = s->clauses->list;
    return ctrf_opinion_of(s->reader, list[first].first, list[end - 1].end).polarity ==
           CTRF_POLARITY_NEUTRAL;
}

/* Turns a core into a span of tokens. It may share another span's clause where both are parts of
 * one statement: "the food | and the service were great", or a list of single words. */
static clause_set grow(const sentence *s, ctrf_span *span) {
    const ctrf_clause *list = s->clauses->list;
    size_t first = span->first, end = span->end, count = s->clauses->count;
    for (; end < count; end++) {
        bool in_list = list[end].opening == CTRF_BREAK_PAUSE && list[end - 1].words == 1;
        if ((has(s->taken, end) && list[end].opening != CTRF_BREAK_TOPIC && !in_list) ||
            !is_neutral(s, first, end))
            break;
    }
    for (; first; first--) {
        ctrf_break strongest = has(s->taken, first - 1) ? CTRF_BREAK_TOPIC : CTRF_BREAK_PAUSE;
        if (list[first].opening > strongest || !is_neutral(s, first, end))
            break;
    }
    span->first = list[first].first;
    span->end = list[end - 1].end;
    return range_of(first, end);
}

static void grow_all(sentence *s, size_t first) {
    clause_set covered = s->taken;
    for (size_t i = first; i < s->finder->spans.size; i++)
        covered |= grow(s, &s->finder->spans.at[i]);
    s->taken = covered;
}

static bool comes_before(const ctrf_span *a, const ctrf_span *b) {
    return a->first != b->first ? a->first < b->first : a->confidence > b->confidence;
}

/* `b` does not begin before `a`. Only a pause, or nothing, may lie between two that say the same.
 */
static bool are_one(const sentence *s, const ctrf_span *a, const ctrf_span *b) {
    if (a->topic != b->topic || a->end + 1 < b->first)
        return false;
    return a->end > b->first || ctrf_opinion_of(s->reader, a->first, a->end).polarity ==
                                    ctrf_opinion_of(s->reader, b->first, b->end).polarity;
}

/* Sorts the spans from `first` on, and joins those that are one mention. */
static void tidy(const sentence *s, size_t first) {
    ctrf_span_finder *finder = s->finder;
    ctrf_span *spans = finder->spans.at;
    for (size_t i = first + 1; i < finder->spans.size; i++) {
        ctrf_span span = spans[i];
        size_t place = i;
        for (; place > first && comes_before(&span, &spans[place - 1]); place--)
            spans[place] = spans[place - 1];
        spans[place] = span;
    }
    size_t kept = first;
    for (size_t i = first; i < finder->spans.size; i++) {
        size_t twin = first;
        while (twin < kept && !are_one(s, &spans[twin], &spans[i]))
            twin++;
        if (twin == kept)
            spans[kept++] = spans[i];
        spans[twin].end = CTRF_MAX(spans[twin].end, spans[i].end);
        spans[twin].confidence = CTRF_MAX(spans[twin].confidence, spans[i].confidence);
    }
    finder->spans.size = kept;
}

static ctrf_status_t find_in_sentence(sentence s, ctrf_error_t *error) {
    size_t first = s.finder->spans.size, words = 0;
    for (size_t c = 0; c < s.clauses->count; c++)
        words += s.clauses->list[c].words;
    s.least_evidence = s.names ? ctrf_mention_evidence(LEAST_LOG_ODDS, words) : 0;
    for (size_t name = 0; name < s.names; name++)
        CTRF_TRY(find_named(&s, name, error));
    grow_all(&s, first);
    size_t first_free = s.finder->spans.size;
    CTRF_TRY(find_free(&s, error));
    grow_all(&s, first_free);
    tidy(&s, first);
    return CTRF_OK;
}

ctrf_status_t ctrf_find_spans(ctrf_span_finder *finder, const ctrf_model_t *model,
                              const ctrf_tokens *tokens, const ctrf_record *record,
                              const ctrf_posterior *posterior, const ctrf_sentiment_reader *reader,
                              ctrf_error_t *error) {
    ctrf_clauses *clauses = &finder->clauses;
    CTRF_TRY(ctrf_clauses_begin(clauses, model, tokens, record, posterior, error));
    finder->spans.size = 0;
    while (ctrf_clauses_next(clauses))
        CTRF_TRY(find_in_sentence(
            (sentence){finder, clauses, reader, model->topics.named.topics.size, 0, 0}, error));
    return CTRF_OK;
}
