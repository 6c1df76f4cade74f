// SPDX-License-Identifier: GPL-2.0
#include "commands.h"
#include "options.h"

int diff_main(int argc, char **argv)
{
	options_parse(argc, argv, TAKES_ANALYSIS | TAKES_PAIR, "");
	die("diff is not written yet");
}
