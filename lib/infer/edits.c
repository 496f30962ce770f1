#include "infer/edits.h"

void ctrf_drop_hidden_spans(ctrf_span_finder *finder, const ctrf_model_t *model) {
    const ctrf_topic_edit *edits = model->edits.topics.at;
    if (!model->edits.topics.size)
        return;
    ctrf_span *spans = finder->spans.at;
    size_t kept = 0;
    for (size_t i = 0; i < finder->spans.size; i++) {
        uint32_t target = edits[spans[i].topic].target;
        bool dropped = edits[target].hidden;
        for (size_t j = kept; j > 0 && spans[j - 1].end > spans[i].first; j--)
            dropped |=
                spans[j - 1].topic != spans[i].topic && edits[spans[j - 1].topic].target == target;
        if (!dropped)
            spans[kept++] = spans[i];
    }
    finder->spans.size = kept;
}

static void renumber(const ctrf_edits *edits, const ctrf_ids *topics, size_t first, size_t count) {
    for (size_t i = first; i < first + count; i++)
        topics->at[i] = edits->topics.at[topics->at[i]].target;
}

void ctrf_result_merge_topics(ctrf_result_t *result, size_t document, const ctrf_edits *edits) {
    if (!edits->topics.size)
        return;
    const ctrf_whereabouts *where = &result->whereabouts.at[document];
    const ctrf_desk *desk = &result->desks.at[where->desk];
    size_t first = document * result->outputs * result->topics;
    ctrf_merge_floats(edits, result->shares.at + document * result->topics, 1);
    ctrf_merge_doubles(edits, result->contributions.at + first, result->outputs);
    ctrf_merge_doubles(edits, result->effects.at + first, result->outputs);
    renumber(edits, &desk->token_topics, where->token, where->tokens);
    renumber(edits, &desk->sentence_topics, where->sentence, where->sentences);
    renumber(edits, &desk->mentions.topics, where->mention, where->mentions);
    if (result->detail == CTRF_DETAIL_FULL)
        ctrf_merge_floats(edits, desk->token_posteriors.at + where->token * result->topics,
                          where->tokens);
}
