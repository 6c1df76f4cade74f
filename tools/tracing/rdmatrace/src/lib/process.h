/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RDMATRACE_LIB_PROCESS_H
#define RDMATRACE_LIB_PROCESS_H

#include <sys/types.h>

enum process_output {
	OUTPUT_INHERIT,
	OUTPUT_TO_STDERR,
	OUTPUT_DISCARD,
};

pid_t process_start(char *const argv[], enum process_output output);
int process_run(char *const argv[]);

#endif
