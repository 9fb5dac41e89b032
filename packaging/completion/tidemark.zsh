#compdef tidemark

local -a found
found=(${(f)"$(${~words[1]} --complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
if (( $#found == 0 )); then
  _files
elif [[ $found[1] == *= ]]; then
  compadd -Q -S '' -a found
else
  compadd -a found
fi
