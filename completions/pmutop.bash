# shellcheck shell=bash
# Completion for pmutop. Options, sets and events are asked of the program itself.
_pmutop() {
	local cur prev words cword split choices i
	_init_completion -s -n : || return
	for ((i = 1; i < cword; i++)); do
		if [[ ${words[i]} == -- ]]; then
			_command_offset $((i + 1))
			return
		fi
	done
	case $prev in
	--by) choices="process thread command user cgroup cpu core socket node system" ;;
	--engine) choices="auto bpf task" ;;
	--format) choices="text csv json folded prometheus" ;;
	--level) choices="all user kernel" ;;
	--theme) choices="default light high-contrast colour-blind monochrome" ;;
	-s | --set) choices=$("$1" --list-sets | awk '/^[^ ]/ { print $1 }') ;;
	-e | --events | --sample-event) choices=$("$1" --list-events | awk '/^[^ ]/ { print $1 }') ;;
	-p | --pid) _pids; return ;;
	-u | --user) choices=$(compgen -u) ;;
	-o | --output | --record | --replay) _filedir; return ;;
	*)
		[[ $split == true || $cur != -* ]] && return
		choices=$("$1" --help | grep -oE '^ +(-., )?--[a-z-]+' | grep -oE -- '--[a-z-]+')
		;;
	esac
	mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$cur")
	__ltrim_colon_completions "$cur"
}
complete -F _pmutop pmutop
