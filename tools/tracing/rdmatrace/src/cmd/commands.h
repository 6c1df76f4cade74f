/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RDMATRACE_CMD_COMMANDS_H
#define RDMATRACE_CMD_COMMANDS_H

int diff_main(int argc, char **argv);
int explain_main(int argc, char **argv);
int irqs_main(int argc, char **argv);
int list_main(int argc, char **argv);
int record_main(int argc, char **argv);
int stalls_main(int argc, char **argv);
int timeline_main(int argc, char **argv);
int top_main(int argc, char **argv);

#endif
