# SPDX-License-Identifier: GPL-2.0
# Judge a night, as KTAP.  $log has its episodes, the pauses of its work and the answers of
# "rdmatrace status", and $found has what "rdmatrace explain" printed.  Times are in seconds.

def STOOD_STILL: 10;
# A wait is dated from the last progress before it.
def EARLY: 2.5;
# What a starved guest does to the work is a real fault, though nobody injected it.
def STARVED: "peer-unreachable connect-unanswered call-stalled send-stalled packet-loss peer-disconnected dropped";

def logged($type): [$log[] | select(.type == $type)];
def overlaps($other): .from <= $other.to and $other.from <= .to;
def is_fault: .type == "finding" and .severity == "fault" and .count > 0;
def is_true($cause): .causes | split(" ") | index($cause) != null;
def title: "\(.faults) from \(.from) to \(.to)";
def check($name; complaints): logged("night")[0].name as $night | [complaints] |
	(.[:12][] | "# \(.)"), "\(if . == [] then "ok" else "not ok" end) \($night): \($name)";

logged("night")[0] as {name: $night, $settle, $retry, $far} |
logged("pause") as $pauses | logged("answer") as $answers |
# Work can move for a moment, and then wait for the other end to connect again.
[logged("episode")[] | reduce $pauses[] as $pause (.;
	if $pause.from <= .to + 1 and $pause.from >= .from and $pause.to > .to and
	   (logged("episode") | all((.from - $pause.from | fabs) > 1))
	then .to = $pause.to else . end)] as $injected |
[$injected[], ($pauses[] | select(. as $pause | $injected | all(overlaps($pause) | not)) |
	       . + {faults: "starvation", causes: STARVED, layers: "link handshake connection progress"})] | sort_by(.from) as $episodes |
[$found[] | select(.type == "finding" and .device != $far)] as $printed |
[$printed | group_by(.id)[] | last | select(is_fault)] as $incidents |

# The episodes that may have begun an incident at $time.
def at($time): [$episodes[] | select(.from - EARLY <= $time and $time <= .to + 1)];
def stood_still: . as $episode | $pauses | any(overlaps($episode) and .to - .from >= STOOD_STILL + 1);
# Whether the fault was gone by the end of this answer, and $pause then ended as soon as the work tried again.
def only_awaits_retry($pause): . as $answer |
	$injected | any(overlaps($pause) and .mended <= $answer.to and $pause.to <= .mended + $retry);
def false_cause: . as $finding | select(at(.first) | any(is_true($finding.cause)) | not) |
	"\(.cause) from \(.first), during \(at(.first) | map(title)): \(.summary)";
# An episode that follows another at once may be a phase of the same incident.
def covers($episode): at(.first) as $candidates | . as $incident |
	if $candidates | any(. == $episode)
	then ([$candidates[] | select(is_true($incident.cause))] | last // $episode) == $episode
	else .first < $episode.from and (.end // infinite) > $episode.from + EARLY and
	     any(.phases[]; .cause as $cause | $episode | is_true($cause)) end;

check("status is never 0 while the work stands still"; $answers[] | . as $answer | select(.status == 0) |
	$pauses[] | select(.from + STOOD_STILL <= $answer.from and $answer.to + 1 <= .to) |
	select(. as $pause | $answer | only_awaits_retry($pause) | not) |
	"status was 0 at \($answer.from), in the pause from \(.from) to \(.to), during \(at($answer.from) | map(title))"),
check("a healthy spell has no fault"; $answers[] | select(.status != 0) | . as $answer |
	select($episodes | all(.to += $settle | overlaps($answer) | not)) |
	"status was \(.status) at \(.from): \([.rows[] | select(is_fault and .pending) | .summary])"),
check("each cause of the recorder is true"; $printed[] | select(is_fault) | false_cause),
check("each cause of status is true";
	[$answers[].rows[] | select(is_fault)] | unique_by(.cause, .incident)[] | false_cause),
check("each layer is true"; $printed[], $answers[].rows[] | select(is_fault) | . as $finding |
	select(at(.first) | any(.layers | split(" ") | index($finding.layer)) | not) |
	"\(.cause) at the layer \(.layer) from \(.first), during \(at(.first) | map(title))"),
check("each fault is one incident"; $episodes[] | . as $episode |
	[$incidents[] | select(covers($episode)) | "\(.cause) from \(.first)"] |
	select(length > ($episode.faults | split(" ") | length) or
	       length > (map(split(" ")[0]) | unique | length) or length == 0 and ($episode | stood_still and (is_true("untold") | not))) | "\($episode | title) gave \(.)"),
check("no incident outlasts a healthy spell"; $episodes as $all | range(1; $all | length) |
	{from: ([$all[:.][].to] | max), to: $all[.].from} | select(.to - .from > $settle + EARLY) | . as $spell |
	$incidents[] | select(.first < $spell.from and (.end // infinite) > $spell.to) |
	"\(.cause) from \(.first) to \(.end), though all was well from \($spell.from) to \($spell.to)"),
check("status names the recorder's incidents"; $answers[] | . as $answer | .rows[] |
	select(is_fault and .pending and $answer.from - .first > STOOD_STILL) | . as $row |
	select($printed | all(.incident != $row.incident)) | "at \($answer.from): \(.cause) from \(.first)"),
"# note: \($night): \([$injected[].faults | split(" ")[]] | length) faults, of which \(
	[$injected[] | select(stood_still)] | length) episodes stopped the work for \(STOOD_STILL) s; \(
	$incidents | length) incidents, \($answers | length) answers, \(
	[$answers[] | select(.status == 2)] | length) of them 'cannot tell'"
