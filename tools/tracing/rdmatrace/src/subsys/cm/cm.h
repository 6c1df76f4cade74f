/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RDMATRACE_SUBSYS_CM_H
#define RDMATRACE_SUBSYS_CM_H

#include "core/rule.h"

extern const struct subsystem cm_layer;
extern const struct step_ops cm_steps;
extern const struct diff_ops cm_diff;
extern const struct rule stock_client_rules[], stock_server_rules[];

#endif
