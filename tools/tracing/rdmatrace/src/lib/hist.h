/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A histogram whose size follows the range of its values, not their number.
 */
#ifndef RDMATRACE_LIB_HIST_H
#define RDMATRACE_LIB_HIST_H

#include "lib/util.h"

/* Each power of two has this many buckets, so a bucket's middle is off by 1/64 at most. */
#define HIST_STEP_BITS	5
#define HIST_STEPS	(1 << HIST_STEP_BITS)
#define HIST_OCTAVES	65

/* All zeroes is empty.  Octave n has the values of n bits. */
struct hist {
	u64		count, min, max;
	struct octave	*octaves;	/* those that have a value, the lowest first */
};

void hist_add_many(struct hist *hist, u64 value, u64 count);
void hist_merge(struct hist *into, const struct hist *from);
void hist_clear(struct hist *hist);
u64 hist_percentile(const struct hist *hist, unsigned int percent);
unsigned int hist_octave(u64 value);
u64 hist_octave_start(unsigned int octave);
u64 hist_octave_count(const struct hist *hist, unsigned int octave);

static inline void hist_add(struct hist *hist, u64 value)
{
	hist_add_many(hist, value, 1);
}

#endif
