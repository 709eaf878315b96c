#!/bin/bash
# What the scripts of the tests may call. It is read inside the guest, before the first of them.

# Copied, since reading from the host's files is slow while anything else runs.
mkdir /tmp/bin && cp /project/bin/* /tmp/bin
PATH=/tmp/bin:$PATH

# scene NUMBER ENGINE: runs one test's script in a directory of its own, and hands that back.
scene() {
	mkdir -m 777 "/tmp/$1"
	ENGINE=$2 unshare --pid --fork --mount-proc --wd "/tmp/$1" \
		timeout 60 bash -e "/project/$1.sh" >"/tmp/$1/log" 2>&1
	echo $? >"/tmp/$1/status"
	rm -f "/tmp/$1/terminal"
	cp -r "/tmp/$1" /project
}

# total FILE ARGUMENT...: one JSON report for a whole run.
total() {
	pmutop --engine "$ENGINE" --total --format json -o "$@"
}

# wait_for COMMAND...: until it succeeds.
wait_for() {
	until "$@"; do sleep 0.1; done
}

has_lines() {
	[[ -f $1 ]] && (($(wc -l <"$1") >= $2))
}

# await_reports FILE COUNT: until that many more reports are in it.
await_reports() {
	wait_for has_lines "$1" 1
	wait_for has_lines "$1" $(($(wc -l <"$1") + $2))
}

# screen ARGUMENT...: opens the dashboard in a terminal.
screen() {
	tmux -S terminal new-session -d -x 120 -y 40 pmutop --engine "$ENGINE" "$@"
}

press() {
	tmux -S terminal send-keys "$@"
}

# shows FILE PATTERN: saves the screen, and tells whether the pattern is on it.
shows() {
	tmux -S terminal capture-pane -p >"$1" && grep -Eq "$2" "$1"
}

as_user() {
	setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
}

paranoid() {
	echo "$1" >/proc/sys/kernel/perf_event_paranoid
}

export -f total wait_for has_lines await_reports screen press shows as_user paranoid
