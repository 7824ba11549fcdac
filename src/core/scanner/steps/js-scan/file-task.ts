import * as z from 'zod';
import { formatTarget, parseTarget } from '../../../platform/net/target.js';
import type { InputFile } from '../../../shared/contracts/request.js';
import { truncate } from '../../../shared/support/text.js';
import type { Plan } from '../../engine/plan.js';
import type { Task, Unit } from '../../engine/step.js';
import { holdsCredential, maskCredentials } from '../../secrets/credentials.js';
import { isInScope } from '../../web/crawl/frontier.js';
import { resolveUrl } from '../../web/pages/resolve-url.js';
import { CODE_CHECKS, ScriptChecker } from './script-checker.js';
import { scriptTask } from './script-task.js';
import { entriesOf } from './user-files.js';

const inputSchema = z.object({ name: z.string() });

/** Examines one of the user's files. Its text stays in the plan, which is stored encrypted. */
export const fileTask: Task<z.infer<typeof inputSchema>> = {
  id: 'js_scan.file',
  step: 'js_scan',
  input: inputSchema,
  checks: CODE_CHECKS,
  concurrency: { total: 1, perHost: 1 },
  collects: true,

  describe: ({ name }) => ({ host: '', place: name }),

  async run({ name }, unit) {
    const files = unit.plan.scriptFiles.filter((file) => file.name === name);
    if (files.length === 0)
      unit.cover({ status: 'skipped', reason: 'Scan with --js-file to test the file again' });
    for (const file of files) await examine(file, unit);
  },
};

async function examine(file: InputFile, unit: Unit): Promise<void> {
  const page = firstPageOf(unit.plan);
  const checker = new ScriptChecker({ page, depth: 0 }, unit);
  const entries = entriesOf(file);
  let gap: string | undefined;
  for (const [index, entry] of entries.entries()) {
    if ('url' in entry) {
      gap = enqueueListed(entry.url, page, unit) ?? gap;
      continue;
    }
    const name = entry.name ?? (entries.length > 1 ? `entry ${index + 1}` : undefined);
    const part = name && truncate(maskCredentials(name).masked, 200);
    const location = part ? `${file.name}#${part}` : file.name;
    await checker.script(entry.source, { location });
  }
  unit.cover(checker.coverage(gap));
}

/** The first target that is a whole URL, which the relative URLs of the user's files go by. */
function firstPageOf(plan: Plan): string | null {
  const target = plan.targets.map(parseTarget).find((one) => one.kind === 'url' && one.scheme);
  return target ? formatTarget(target) : null;
}

/** Gives the reason if the script cannot be fetched. */
function enqueueListed(reference: string, page: string | null, unit: Unit): string | undefined {
  if (holdsCredential(reference)) return 'A listed URL holds a credential, and was not requested';
  const base = page ?? reference;
  const url = URL.canParse(base) ? resolveUrl(reference, new URL(base)) : undefined;
  if (!url)
    return `"${truncate(unit.redactor.text(reference), 100)}" is no whole URL, and no target completes it`;
  if (isInScope(url, null, unit))
    unit.enqueue(scriptTask, { url: url.href, setting: { page: page ?? url.href, depth: 0 } });
  else
    unit.cover({
      status: 'skipped',
      place: url.href,
      reason: 'The listed script is out of scope (add its host with --scope)',
    });
  return undefined;
}
