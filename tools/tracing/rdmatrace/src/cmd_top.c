// SPDX-License-Identifier: GPL-2.0
#include "commands.h"
#include "options.h"

int top_main(int argc, char **argv)
{
	options_parse(argc, argv, TAKES_ANALYSIS | TAKES_INTERVALS, "");
	die("top is not written yet");
}
