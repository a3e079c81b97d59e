# Completion for bash. The subcommands and flags come from the command's own help.
_simgpu() {
  local cur prev words cword index
  _init_completion || return
  if ((cword == 1)); then
    mapfile -t COMPREPLY < <(compgen -W "$("$1" --help | sed -n '/^Subcommands:/,$s/^  \([a-z]\+\) .*/\1/p') --help --version" -- "$cur")
    return
  fi
  for ((index = 2; index < cword; ++index)); do
    [[ ${words[1]} == check && ${words[index]} == -- ]] && { _command_offset $((index + 1)); return; }
  done
  case $prev in
    --backend | --compare) mapfile -t COMPREPLY < <(compgen -W "$("$1" devices | cut -d ' ' -f 1)" -- "$cur") ;;
    --std) mapfile -t COMPREPLY < <(compgen -W "CL1.1 CL1.2 CL2.0 CL3.0 c++11 c++14 c++17 c++20" -- "$cur") ;;
    *)
      [[ $cur == -* ]] || { _filedir; return; }
      local flags
      flags=$("$1" "${words[1]}" --help 2>/dev/null | sed -n 's/^  \(-[^ ]*\( [^ ]\+\)*\).*/\1/p' | grep -oE '(^|[ ,])-[-_a-zA-Z]+' | tr -d ,)
      mapfile -t COMPREPLY < <(compgen -W "$flags" -- "$cur")
      ;;
  esac
} && complete -F _simgpu simgpu
