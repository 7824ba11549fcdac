import type { Command, Option } from 'commander';
import { ASSET_RISKS, CRITICALITIES } from '../../core/shared/catalogue/assets.js';
import { REPORT_FORMATS } from '../../core/shared/catalogue/formats.js';
import { PRESETS, SCAN_TYPE_IDS } from '../../core/shared/catalogue/presets.js';
import { ROLES } from '../../core/shared/catalogue/roles.js';
import { SEVERITIES } from '../../core/shared/catalogue/severities.js';
import { STEP_IDS } from '../../core/shared/catalogue/steps.js';
import { TIERS } from '../../core/shared/catalogue/tiers.js';

// Each script asks the program itself, so it never goes out of date. Where that offers nothing, files are offered.
export const SCRIPTS = {
  bash: `_parapet() {
  local IFS=$'\\n'
  COMPREPLY=($(parapet complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _parapet parapet
`,
  zsh: `#compdef parapet
_parapet() {
  local -a found
  found=(\${(f)"$(parapet complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _parapet ]]; then _parapet; else compdef _parapet parapet; fi
`,
  fish: `function __parapet
  set -l last (commandline -ct)
  set -l found (parapet complete -- (commandline -opc)[2..] "$last" 2>/dev/null)
  if set -q found[1]; printf '%s\\n' $found; else; __fish_complete_path "$last"; end
end
complete -c parapet -f -a '(__parapet)'
`,
};

/** For the options whose values commander does not check. */
const VALUES: Record<string, readonly string[]> = {
  '--steps': STEP_IDS,
  '--type': SCAN_TYPE_IDS,
  '--preset': PRESETS.map(({ id }) => id),
  '--format': REPORT_FORMATS,
  '--fail-on': SEVERITIES,
  '--severity': SEVERITIES,
  '--role': ROLES,
  '--tier': TIERS,
  '--criticality': CRITICALITIES,
  '--risk': ASSET_RISKS,
};

/** What could stand in place of the last of the words that have been typed. */
export function completionsOf(program: Command, words: readonly string[]): string[] {
  let command = program;
  let awaited: Option | undefined;
  let hasOperand = false;
  for (const word of words.slice(0, -1)) {
    const below = command.commands.find((each) => each.name() === word);
    if (awaited) awaited = undefined;
    else if (word.startsWith('-'))
      awaited = optionsOf(command).find(
        ({ long, short, required }) => required && [long, short].includes(word),
      );
    else if (below && !hasOperand) command = below;
    else hasOperand = true;
  }

  const typed = words.at(-1) ?? '';
  const startingSo = (candidates: readonly string[]): string[] =>
    candidates.filter((candidate) => candidate.startsWith(typed));
  if (awaited) {
    // The earlier entries of a list stay.
    const earlier = typed.slice(0, typed.lastIndexOf(',') + 1);
    return startingSo(
      (awaited.argChoices ?? VALUES[awaited.long ?? ''] ?? []).map((value) => earlier + value),
    );
  }
  if (typed.startsWith('-'))
    return startingSo([...new Set(optionsOf(command).flatMap(({ long }) => long ?? []))]);
  if (hasOperand) return [];
  const below = command.createHelp().visibleCommands(command);
  return startingSo([
    ...below.map((each) => each.name()),
    ...(command.registeredArguments[0]?.argChoices ?? []),
  ]);
}

function optionsOf(command: Command): Option[] {
  const help = command.createHelp();
  return [...help.visibleOptions(command), ...(command.parent ? optionsOf(command.parent) : [])];
}
