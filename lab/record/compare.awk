# SPDX-License-Identifier: GPL-2.0
# Lines of COLUMN, CASE, WANTED and GOT become a table with a row for each cause.
BEGIN { FS = "\t" }

{
	split($3, wanted, ", ")
	split("", counted)
	for (i in wanted) {
		split(wanted[i], word, " ")
		row = word[2] " " word[3]
		if (counted[row]++ || word[3] == "gap")
			continue
		rows[row]
		cases[row, $1]++
		if (index($4 ",", " " row ","))
			named[row, $1]++
		else if (index($4, "fault "))
			noticed[row, $1]++
	}
}

function cell(row, column,	total, yes) {
	total = cases[row, column]
	yes = named[row, column] + 0
	if (!total)
		return "not run"
	return (yes == total ? "yes" : yes ? "partly" : "no") ", " yes "/" total \
		(noticed[row, column] ? " (+" noticed[row, column] ")" : "")
}

END {
	line = "%-9s  %-26s  %-18s  %-18s  %s\n"
	rule = sprintf(line, "=========", "==========================", "==================",
		       "==================", "===========")
	printf "%s" line "%s", rule, "Subsystem", "Cause", "Stock 6.12", "Debian 6.1", "The series", rule
	fflush()
	for (row in rows) {
		split(row, word, " ")
		printf line, word[1], "``" word[2] "``", cell(row, 1), cell(row, 2), cell(row, 3) | "LC_ALL=C sort"
	}
	close("LC_ALL=C sort")
	printf "%s", rule
}
