/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RDMATRACE_LIB_NETNS_H
#define RDMATRACE_LIB_NETNS_H

void in_each_netns(void (*visit)(void));

#endif
