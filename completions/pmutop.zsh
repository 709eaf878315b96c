#compdef pmutop

# The first word of each entry that pmutop lists.
_pmutop_listed() {
	compadd -- ${${${(f)"$($words[1] $1 2>/dev/null)"}:# *}%% *}
}

if (( ${words[(I)--]} && ${words[(i)--]} < CURRENT )); then
	local dashes=${words[(i)--]}
	shift $dashes words
	(( CURRENT -= dashes ))
	_normal
	return
fi

_arguments -s \
	{-s+,--set=}'[the event set]:set:{_pmutop_listed --list-sets; _files -g "*.ini"}' \
	\*{-e+,--events=}'[events to count]:event:{_pmutop_listed --list-events}' \
	'--level=[the privilege level to count]:level:(all user kernel)' \
	'--engine=[the counting engine]:engine:(auto bpf task)' \
	{-d+,--delay=}'[time between updates]:seconds' \
	{-n+,--iterations=}'[stop after so many intervals]:number' \
	'--simulate[run the command on simulated caches]' \
	\*{-p+,--pid=}'[only these processes]:pid:_pids' \
	'--children[with their descendants]' \
	{-u+,--user=}'[only tasks of this user]:user:_users' \
	{-G+,--cgroup=}'[only tasks in this cgroup]:cgroup:_files -/ -W /sys/fs/cgroup' \
	\*{-C+,--cpu=}'[only these CPUs]:list' \
	{-i,--idle}'[list idle tasks too]' \
	'--by=[what a row is]:key:(process thread command user cgroup cpu core socket node system)' \
	{-H,--threads}'[a row for each thread]' \
	'--sort=[the metric to sort by]:metric' \
	'--reverse[reverse the order]' \
	'--filter=[only rows with this in their name]:text' \
	'--where=[only rows that satisfy a formula]:formula' \
	'--symbols=[hot functions for each row]:number' \
	'*--sample-event=[the event to sample by]:event:{_pmutop_listed --list-events}' \
	{-F+,--frequency=}'[samples a second]:rate' \
	{-g,--call-graph}'[sample callers too]' \
	{-b,--batch}'[print reports, with no screen]' \
	'--format=[the format of reports]:format:(text csv json folded prometheus)' \
	{-o+,--output=}'[write reports to a file]:file:_files' \
	'--total[one report for the whole run]' \
	'--record=[store every interval]:file:_files' \
	'--replay=[show a recording]:file:_files' \
	'--theme=[the colours]:theme:(default light high-contrast colour-blind monochrome)' \
	'--tree[processes under their parents]' \
	'--command-lines[show whole command lines]' \
	'--check[what this machine can count]' \
	'--list-sets[list the event sets]' \
	'--list-events=-[list the events]::pattern' \
	'--explain=[what a metric means]:metric' \
	{-h,--help}'[show the options]' \
	{-V,--version}'[show the version]'
