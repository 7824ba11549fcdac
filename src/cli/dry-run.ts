import type { ReportFormat } from '../core/catalogue/formats.js';
import type { ScanPreview } from '../core/contracts/api/index.js';
import { toJson, toJsonLine } from '../core/formats/export/json.js';
import { printable } from '../core/support/text.js';
import { print } from './terminal.js';

export function printPreview(shown: ScanPreview, format: ReportFormat): Promise<void> {
  if (format === 'json' || format === 'jsonl') return print((format === 'json' ? toJson : toJsonLine)(shown));

  const lines = Object.entries(shown).flatMap(([name, value]) =>
    [value]
      .flat()
      .flatMap((item, index) =>
        item === null || item === true ? [] : `${(index ? '' : name).padEnd(10)}${printable(String(item))}\n`,
      ),
  );
  return print(`Dry run: nothing was sent.\n${lines.join('')}`);
}
