import type { ImportProgress } from '../../core/results/imports/read-file.js';
import { plural, printable, truncate } from '../../core/shared/support/text.js';
import { canDraw, tell, widthOf } from '../support/terminal.js';

const RECORDS_PER_PLAIN_LINE = 10_000;
const ERASE_LINE = '\r\x1b[K';

/** An import's progress on stderr: one line that is redrawn on a terminal, and now and then a whole one elsewhere. */
export class ImportMeter {
  private readonly draws = canDraw();
  private toldAt = 0;

  show({ name, bytesRead, size, records }: ImportProgress): void {
    const share = size ? `${Math.min(100, Math.floor((100 * bytesRead) / size))}% of ` : '';
    const line = `[progress] ${records > 0 ? `${plural(records, 'record')}, ` : ''}${share}${name}`;
    if (this.draws) {
      process.stderr.write(ERASE_LINE + truncate(printable(line), widthOf(process.stderr) - 1));
    } else if (records - this.toldAt >= RECORDS_PER_PLAIN_LINE) {
      this.toldAt = records;
      tell(line);
    }
  }

  close(): void {
    if (this.draws) process.stderr.write(ERASE_LINE);
  }
}
