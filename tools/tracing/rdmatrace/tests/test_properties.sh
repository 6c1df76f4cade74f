# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The tests in C; see main.c.
. ./lib.sh

timeout -s KILL 300 ./properties recordings/{,unpatched/,debian-6.1/}*.dat
