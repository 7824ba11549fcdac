import { toJson, toJsonLine } from '../../core/results/formats/export/json.js';
import type { ReportFormat } from '../../core/shared/catalogue/formats.js';
import type { ScanPreview } from '../../core/shared/contracts/api/index.js';
import { printable } from '../../core/shared/support/text.js';
import { print } from '../support/terminal.js';

export function printPreview(shown: ScanPreview, format: ReportFormat): Promise<void> {
  if (format === 'json' || format === 'jsonl') return print((format === 'json' ? toJson : toJsonLine)(shown));

  const { forms, submit, allow_writes, notices, ...rest } = shown;
  const lines = Object.entries({ ...rest, writes: writesOf(shown), notices }).flatMap(([name, value]) =>
    [value]
      .flat()
      .flatMap((item, index) =>
        item === null || item === true ? [] : `${(index ? '' : name).padEnd(13)}${printable(String(item))}\n`,
      ),
  );
  return print(`Dry run: nothing was sent.\n${lines.join('')}`);
}

function writesOf({ forms, submit, allow_writes }: ScanPreview): string[] {
  const allowed = allow_writes ? ['everywhere, PUT, PATCH and DELETE too'] : submit;
  const where = allowed.length > 0 ? allowed : ['none (allow them with --submit PATTERN or --allow-writes)'];
  return forms ? where : [...where, 'no form is sent'];
}
