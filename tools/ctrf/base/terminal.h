/* The progress bar and Ctrl-C. */
#ifndef CTRF_COMMAND_TERMINAL_H
#define CTRF_COMMAND_TERMINAL_H

#include <stdbool.h>
#include <stdint.h>

/* Draws the bar if standard error is a terminal, and returns nonzero once the user has asked to
 * stop: a ctrf_progress_fn. A negative fraction is unknown. */
int32_t progress_show(void *unused, const char *stage, double fraction);
void progress_clear(void);
void progress_disable(void);

/* From now on a signal to stop removes the unfinished file, if any, and ends the process. */
void interrupt_install(void);
void interrupt_removes(const char *unfinished_path);

/* From now on the first signal is only recorded, so that the library can stop in good order. It
 * still ends the process if that takes more than a few seconds. */
void interrupt_defer(void);
bool interrupted(void);

/* Ends the process by the recorded signal, if there is one, as a shell expects. */
void interrupt_resume(void);

#endif
