"""The C functions that the package calls, as ctrf.h declares them, without the prefix."""

from ctypes import CFUNCTYPE, c_char_p, c_double, c_int32, c_size_t, c_void_p
from typing import Any

PTR, TEXT, SIZE, INT, REAL = c_void_p, c_char_p, c_size_t, c_int32, c_double

PROGRESS = CFUNCTYPE(INT, PTR, TEXT, REAL)
READ = CFUNCTYPE(INT, PTR, PTR)
REWIND = CFUNCTYPE(INT, PTR)
ALLREDUCE = CFUNCTYPE(INT, PTR, PTR, SIZE, SIZE)
ALLGATHER = CFUNCTYPE(INT, PTR, PTR, SIZE, PTR)

# These return a status, and take an error after the arguments listed.
FALLIBLE: dict[str, list[Any]] = {
    "options_create": [PTR],
    "options_set": [PTR, TEXT, TEXT],
    "options_set_progress": [PTR, PROGRESS, PTR],
    "options_set_start": [PTR, PTR],
    "options_set_cluster": [PTR, INT, INT, ALLREDUCE, ALLGATHER, PTR],
    "corpus_create": [PTR],
    "corpus_create_streamed": [READ, REWIND, PTR, PTR],
    "corpus_add_text": [PTR, TEXT, SIZE],
    "corpus_add_tokens": [PTR, TEXT, PTR, PTR, SIZE],
    "corpus_add_texts": [PTR, TEXT, PTR, SIZE],
    "corpus_add_counts": [PTR, TEXT, PTR, PTR, SIZE],
    "corpus_add_feature": [PTR, INT, TEXT, PTR, SIZE],
    "corpus_set_responses": [PTR, TEXT, SIZE, PTR, SIZE],
    "corpus_set_label": [PTR, SIZE, TEXT],
    "fit_mle": [PTR, PTR, PTR],
    "fit_maxmargin": [PTR, PTR, PTR],
    "model_save": [PTR, TEXT],
    "model_load": [TEXT, PTR],
    "model_save_memory": [PTR, PTR, SIZE],
    "model_load_memory": [PTR, SIZE, PTR],
    "model_top_words": [PTR, SIZE, INT, SIZE, PTR, SIZE, PTR],
    "result_create": [PTR],
    "infer": [PTR, PTR, PTR, PTR],
    "result_top_sentences": [PTR, SIZE, INT, SIZE, PTR, SIZE, PTR],
    "evaluate": [PTR, PTR, PTR, PTR],
}

# The return type, then the arguments.
PLAIN: dict[str, list[Any]] = {
    "version": [TEXT],
    "options_free": [None, PTR],
    "option_count": [SIZE],
    "option_describe": [TEXT, SIZE, INT],
    "corpus_free": [None, PTR],
    "corpus_clear": [None, PTR],
    "model_free": [None, PTR],
    "model_saved_size": [SIZE, PTR],
    "model_option": [TEXT, PTR, TEXT],
    "model_topic_count": [SIZE, PTR],
    "model_topic_name": [TEXT, PTR, SIZE],
    "model_topic_shares": [PTR, PTR],
    "model_topic_effects": [PTR, PTR, SIZE],
    "model_topic_weights": [PTR, PTR, SIZE],
    "model_word_count": [SIZE, PTR],
    "model_word": [PTR, PTR, SIZE, PTR],
    "model_word_frequencies": [PTR, PTR],
    "model_word_probabilities": [PTR, PTR],
    "model_feature_count": [SIZE, PTR],
    "model_feature_name": [TEXT, PTR, SIZE],
    "model_feature_kind": [INT, PTR, SIZE],
    "model_feature_mean": [PTR, PTR, SIZE],
    "model_feature_covariance": [PTR, PTR, SIZE],
    "model_task": [INT, PTR],
    "model_output_count": [SIZE, PTR],
    "model_output_name": [TEXT, PTR, SIZE],
    "model_intercept": [REAL, PTR, SIZE],
    "model_link": [REAL, PTR, SIZE, REAL],
    "model_figures": [PTR, PTR],
    "model_stop_reason": [INT, PTR],
    "model_warning": [TEXT, PTR],
    "result_free": [None, PTR],
    "result_statuses": [PTR, PTR],
    "result_message": [TEXT, PTR, SIZE],
    "result_known_words": [PTR, PTR],
    "result_topics": [PTR, PTR],
    "result_objectives": [PTR, PTR],
    "result_predictions": [PTR, PTR],
    "result_intervals": [PTR, PTR],
    "result_scores": [PTR, PTR],
    "result_contributions": [PTR, PTR],
    "result_effects": [PTR, PTR],
    "result_token_count": [SIZE, PTR, SIZE],
    "result_token_spans": [PTR, PTR, SIZE],
    "result_token_topics": [PTR, PTR, SIZE],
    "result_token_contributions": [PTR, PTR, SIZE],
    "result_sentence_count": [SIZE, PTR, SIZE],
    "result_sentence_spans": [PTR, PTR, SIZE],
    "result_sentence_topics": [PTR, PTR, SIZE],
    "result_sentence_contributions": [PTR, PTR, SIZE],
    "result_token_posteriors": [PTR, PTR, SIZE],
    "result_feature_weights": [PTR, PTR, SIZE],
    "figures_free": [None, PTR],
    "figures_count": [SIZE, PTR],
    "figures_name": [TEXT, PTR, SIZE],
    "figures_output": [INT, PTR, SIZE],
    "figures_value": [REAL, PTR, SIZE],
}
