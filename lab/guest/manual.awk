# SPDX-License-Identifier: GPL-2.0
# Print the commands in a page's literal blocks, one a line, with a tab for a
# newline.  A block is commands if it begins with one of these.  If it has
# prompts, the other lines are output.  Left out are what needs a guest other
# than this, such as systemctl and make, and a block with a placeholder.
BEGIN { COMMAND = "^(rdmatrace|trace-cmd|perf|modprobe|mkdir|cd|echo|events=[^ ]*|python3|nsenter) " }

function flush() {
	if (block !~ /XXXXXX/)
		printf "%s", block
	block = kind = ""
	indent = inside = 0
}

inside && NF {
	match($0, /^ */)
	if (!indent)
		indent = RLENGTH
	if (RLENGTH < indent || !indent)
		flush()
}

inside && NF {
	line = substr($0, indent + 1)
	prompted = sub(/^([a-z]*#|\$) /, "", line)
	if (!kind)
		kind = line !~ COMMAND ? "text" : prompted ? "session" : "script"
	if (kind == "text" || (kind == "session" && !prompted) || line ~ /^kernelshark /)
		next
	document = line ~ /<<END$/ || (document && line != "END")
	block = block line (document || line ~ /[\\|]$/ ? "\t" : "\n")
	next
}

/::$/ && !/^\.\./ { inside = 1 }
END { flush() }
