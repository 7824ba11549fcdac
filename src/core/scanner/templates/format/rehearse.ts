import type { HttpRequest } from '../../../platform/net/http-message.js';
import { truncate } from '../../../shared/support/text.js';
import { evaluate, MissingVariable } from '../language/evaluate.js';
import { EvaluationError, type Lookup, textOf, Unsupported } from '../language/values.js';
import type { HttpBlock } from './http-block.js';
import { spellRequest } from './spell-request.js';
import type { Template } from './template.js';
import {
  CALLBACK_VARIABLE,
  payloadCountOf,
  Variables,
  variablesOfFolder,
  withPayloads,
} from './variables.js';

/** Of one template in one place. More is guessing, not detecting. */
export const MAX_REQUESTS = 150;

/** What stands for the target and the listener while a template is vetted. */
export const STAND_INS = { host: 'target.invalid', callback: 'callback.invalid' };

/** A real template takes a millisecond. */
const MAX_REHEARSAL_MS = 10_000;
const FOLDER = new URL(`http://${STAND_INS.host}/`);
const OF_TARGET = variablesOfFolder(FOLDER).set(CALLBACK_VARIABLE, STAND_INS.callback).set('ip', '127.0.0.1');
const RESPONSE_FIELD = /^(?:http|dns)_|_\d+$/;

export interface Rehearsal {
  block: HttpBlock;
  requests: HttpRequest[];
}

/** The requests that a template would send, with a stand-in for each value that only a response can give. */
export function rehearse(template: Template): Rehearsal[] {
  const total = template.http.reduce((sum, block) => sum + block.requests.length * payloadCountOf(block), 0);
  if (total + template.dns.length > MAX_REQUESTS)
    throw new Unsupported(`it sends more than ${MAX_REQUESTS} requests`);

  const extracted = new Set([
    ...template.blocks.flatMap(({ extractors }) => extractors.map(({ name }) => name)),
    ...(template.flow?.names ?? []),
  ]);
  let hasGuessed = false;
  const ofTarget: Lookup = (name) => {
    const isLearned =
      extracted.has(name) || extracted.has(name.replace(/\d+$/, '')) || RESPONSE_FIELD.test(name);
    hasGuessed ||= isLearned;
    return OF_TARGET.get(name) ?? (isLearned ? '/x' : undefined);
  };
  const { get } = new Variables(template.variables, ofTarget);
  const endsAt = performance.now() + MAX_REHEARSAL_MS;
  const attempt = <Result>(fill: () => Result): Result[] => {
    if (performance.now() > endsAt) throw new Unsupported('its expressions take too long');
    try {
      return [fill()];
    } catch (error) {
      if (!(error instanceof EvaluationError)) throw error;
      const missing = error instanceof MissingVariable ? error.variable : undefined;
      // A stand-in may not suit a function that the real value will.
      if (hasGuessed && (missing === undefined || template.variables.has(missing))) return [];
      throw new Unsupported(missing ? `it needs a value for "${truncate(missing, 40)}"` : error.message);
    }
  };

  for (const { name } of template.dns) {
    const [asked = ''] = attempt(() => textOf(evaluate(name, get)));
    if (!`.${asked}`.endsWith(`.${STAND_INS.host}`))
      throw new Unsupported('it looks up a name of another domain');
  }
  return template.http.map((block) => ({
    block,
    requests: [...withPayloads(block, get)].flatMap((lookup) =>
      block.requests.flatMap((pattern) => attempt(() => spellRequest(pattern, block, FOLDER, lookup))),
    ),
  }));
}
