import { isName } from '../../dns/name.js';
import { parentOf } from '../../engine/domains.js';

const STAGES = ['dev', 'test', 'qa', 'uat', 'stage', 'staging', 'prod', 'beta', 'old', 'new', 'internal'];
const ROLES = ['api', 'admin', 'app', 'www', 'auth', 'portal', 'cdn', 'mail', 'vpn', 'git', 'db'];
const NUMBER_STEPS = [-2, -1, 1, 2, 3];

export function variationsOf(name: string): string[] {
  const parent = parentOf(name);
  const label = name.slice(0, -parent.length - 1);
  const siblings = [...renumbered(label), ...restaged(label), `${label}-api`, `${label}-admin`];
  const names = [
    ...siblings.map((sibling) => `${sibling}.${parent}`),
    ...STAGES.map((stage) => `${label}.${stage}.${parent}`),
    ...[...STAGES, ...ROLES].map((child) => `${child}.${name}`),
  ];
  return [...new Set(names)].filter((other) => other !== name && isName(other));
}

function renumbered(label: string): string[] {
  const [, before, digits, after] = /^(.*?)(\d{1,6})(\D*)$/.exec(label) ?? [];
  if (digits === undefined) return ['1', '2', '3', '01', '02', '-1', '-2'].map((number) => label + number);
  return NUMBER_STEPS.map((step) => Number(digits) + step)
    .filter((number) => number >= 0)
    .map((number) => before + String(number).padStart(digits.length, '0') + after);
}

/** Another stage in place of the one that it names; or, where it names none, each before and after it. */
function restaged(label: string): string[] {
  const words = label.split('-');
  const at = words.findIndex((word) => STAGES.includes(word));
  if (at < 0) return STAGES.flatMap((stage) => [`${label}-${stage}`, `${stage}-${label}`, label + stage]);
  return [words.toSpliced(at, 1), ...STAGES.map((stage) => words.with(at, stage))].map((all) =>
    all.join('-'),
  );
}
