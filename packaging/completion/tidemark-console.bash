# shellcheck shell=bash

_tidemark_console() {
  [[ $2 == -* ]] || return 0
  local options
  options=$("${1/#\~\//$HOME/}" --help 2>/dev/null | grep -oE '^ +(-h, ?)?--[a-z-]+' | grep -oE -- '--.*')
  mapfile -t COMPREPLY < <(compgen -W "$options" -- "$2")
}
complete -o default -F _tidemark_console tidemark-console
