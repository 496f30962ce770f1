/* The share of a typical fit's time that has passed at the end of each step, for progress reports.
 */
#ifndef CTRF_FIT_DATA_PROGRESS_H
#define CTRF_FIT_DATA_PROGRESS_H

#define CTRF_SCANNED 0.06
#define CTRF_ENCODED 0.12
#define CTRF_TOPICS_LEARNED 0.55
#define CTRF_PAIRS_COUNTED 0.6
#define CTRF_WORDS_READ 0.65
#define CTRF_TOPICS_READ 0.8

#endif
