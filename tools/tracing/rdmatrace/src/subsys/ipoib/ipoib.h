/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RDMATRACE_SUBSYS_IPOIB_H
#define RDMATRACE_SUBSYS_IPOIB_H

#include "core/finding.h"

extern const struct subsystem ipoib_subsystem;
extern const struct rule ipoib_rules[];
extern const struct probe ipoib_probe;
extern const struct irq_ops ipoib_irqs;
extern const struct step_ops ipoib_steps;
extern const struct diff_ops ipoib_diff;

#endif
