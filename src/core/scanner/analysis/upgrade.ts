import type { Component, Finding } from '../../shared/contracts/finding.js';
import { listSome, plural, truncate } from '../../shared/support/text.js';
import { distinct, type FixContext, oneLine, ownAdvice, type Remedy } from '../fixes/fix.js';
import { branchesOf, lowestWithAll } from './fixed-versions.js';

/** How scanners that name no component word an upgrade. */
const UPGRADE_ADVICE =
  /^(?:upgrade|update) to (?!version\b)([a-z][\w .+-]{0,60}?) (?:version )?((?:\d[\w.-]{0,40}(?:[ ,/]|or\b){1,6}){1,8})(?:later|higher|newer)\b/i;
/** Only such a name or version goes into a command. */
const PLAIN_WORD = /^[\w@][\w@./:+-]{0,200}$/;

const COMMANDS: readonly [manifest: RegExp, step: (name: string, version: string) => string][] = [
  [
    /(?:package(?:-lock)?|npm-shrinkwrap)\.json$/,
    (name, version) =>
      `If you depend on it directly, run "npm install ${name}@${version}". If not, upgrade what "npm explain ${name}" shows.`,
  ],
  [/yarn\.lock$/, (name) => `"yarn why ${name}" shows what depends on it.`],
  [/pnpm-lock\.yaml$/, (name) => `"pnpm why ${name}" shows what depends on it.`],
  [
    /requirements[\w.-]*\.txt$/,
    (name, version) => `Write "${name}==${version}" in that file, and install again.`,
  ],
  [/poetry\.lock$/, (name) => `Allow that version in pyproject.toml, and run "poetry update ${name}".`],
  [/Pipfile(?:\.lock)?$/, (name) => `Allow that version in the Pipfile, and run "pipenv update ${name}".`],
  [/Gemfile(?:\.lock)?$/, (name) => `Allow that version in the Gemfile, and run "bundle update ${name}".`],
  [
    /composer\.(?:json|lock)$/,
    (name) => `Allow that version in composer.json, and run "composer update ${name} -W".`,
  ],
  [/Cargo\.lock$/, (name, version) => `Run "cargo update -p ${name} --precise ${version}".`],
  [
    /go\.(?:mod|sum)$/,
    (name, version) => `Run "go get ${name === 'stdlib' ? 'go@' : `${name}@v`}${version.replace(/^v/, '')}".`,
  ],
  [/pom\.xml$/, (name) => `"mvn dependency:tree -Dincludes=${name}" shows what depends on it.`],
];

/** The software whose upgrade would end the finding, if that is what it takes. */
export function upgradeOf({ component, severity, cve, remediation }: Finding): Component | undefined {
  if (component) return severity !== 'info' || cve.length > 0 ? component : undefined;
  const [, name, versions] = UPGRADE_ADVICE.exec(oneLine(remediation, 300)) ?? [];
  const fixes = versions?.match(/\d[\w.-]*/g);
  return name && fixes ? { name, version: null, fixed_version: fixes.join() } : undefined;
}

export function upgradeRemedy({ name, version }: Component, { findings }: FixContext, place: string): Remedy {
  const fixes = findings.map((finding) => upgradeOf(finding)?.fixed_version ?? '');
  const target = lowestWithAll(distinct(fixes).map(branchesOf), version);
  const unfixed = fixes.filter((listed) => branchesOf(listed).length === 0);
  const installed = truncate(distinct([name, version]).join(' '), 120);
  const ids = distinct(findings.flatMap(({ cve }) => cve));
  const reason = `${installed} has known flaws${ids.length > 0 ? `: ${listSome(ids, 5)}` : ''}.`;
  const watch =
    "Look for a newer release in the maker's advisories. Until there is one, limit access or remove it.";
  if (target === undefined) {
    const steps = ['No fixed version is named.', ...ownAdvice(findings), watch];
    return { action: `Upgrade or replace ${truncate(name, 80)}`, reason, steps };
  }

  const [, command] = COMMANDS.find(([manifest]) => manifest.test(place)) ?? [];
  const isPlain = PLAIN_WORD.test(name) && PLAIN_WORD.test(target);
  const steps = [
    `Upgrade ${installed} to ${target} or later.`,
    // A scanner's advice may say more than the version.
    ...ownAdvice(
      findings.filter(({ component }, index) => !component && fixes[index]?.includes(target)),
    ).filter((advice) => !/(?:later|higher|newer)\.?$/.test(advice)),
    ...(command && isPlain ? [command(name, target)] : []),
    'Restart or deploy again whatever uses it.',
    ...(unfixed.length > 0
      ? [`No fixed version is named for ${plural(unfixed.length, 'finding')}. ${watch}`]
      : []),
  ];
  return { action: `Upgrade ${truncate(name, 80)} to ${truncate(target, 40)}`, reason, steps };
}
