/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a trace that runs for days relies on.  model_test.c lists these.
 */
#ifndef RDMATRACE_RECORDER_TEST_H
#define RDMATRACE_RECORDER_TEST_H

void history_keeps_the_latest_records(void);
void wrapping_invents_no_fault(void);
void wrapping_keeps_the_cause(void);
void loops_are_saved_ever_more_rarely(void);
void names_are_fresh(void);
void storms_stay_bounded(void);

#endif
