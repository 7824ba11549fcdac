import { createHash } from 'node:crypto';
import { now } from '../../platform/store/sql.js';
import type { ImportTool } from '../../shared/catalogue/formats.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { BadFile, tooLarge } from '../../shared/readers/problems.js';
import { ownTurn, unlessAborted } from '../../shared/support/abort.js';
import { ParapetError } from '../../shared/support/errors.js';
import { detach } from '../../shared/support/text.js';
import { type ImportFormat, openResults } from '../formats/import/recognise.js';
import { BadRecord, type ImportRecord, type ScanSubject } from '../formats/import/record.js';
import { latestOf } from '../formats/import/time.js';
import { ImportCoverage, type Reached } from './coverage.js';
import { Failures } from './failures.js';
import { Skips } from './skips.js';
import type { Stager } from './stager.js';

export interface ImportFile {
  /** For messages. The format is never told from it. */
  name: string;
  bytes: AsyncIterable<Buffer>;
  /** Where this process can open it, for a format that is not read from start to end. */
  path?: string;
  /** Where it is known, for progress and an early refusal. */
  size?: number | undefined;
}

export interface ImportProgress {
  name: string;
  bytesRead: number;
  size: number | undefined;
  /** Of all files so far. */
  records: number;
}

export interface ReadingOptions {
  projectId: string;
  isComplete: boolean;
  tool: ImportTool | undefined;
  signal: AbortSignal;
  onProgress?(progress: ImportProgress): void;
}

export function refusalOf({ name }: ImportFile, { message }: Error): ParapetError {
  return new ParapetError(`${name} cannot be imported: ${message}.\nNothing was changed.`);
}

/** Reads one file into an import. */
export class FileReading {
  format = '';
  digest = '';
  /** When the latest of its results was made, if it says so. */
  latest: string | undefined;
  /** Some of its results have no time. */
  hasUndated = false;
  /** The hosts and sites that the file names. */
  readonly targets = new Set<string>();
  private readonly reach: ImportCoverage;
  private readonly failures = new Failures();
  private readonly hash = createHash('sha256');
  private time: string | undefined;
  private readonly skips = new Skips();
  private bytesRead = 0;
  private readable = 0;
  private firstUnreadable: string | undefined;

  constructor(
    readonly file: ImportFile,
    private readonly stager: Stager,
    private readonly options: ReadingOptions,
  ) {
    this.reach = new ImportCoverage(options.projectId);
  }

  async run(): Promise<void> {
    const bytes = this.file.bytes[Symbol.asyncIterator]();
    try {
      const { format, entries } = await openResults(this.counted(bytes), this.options.tool);
      this.format = format.name;
      for await (const entry of entries) {
        this.take(entry, format);
        if (this.stager.isFull) await this.flush();
      }
      if (this.firstUnreadable && this.readable === 0)
        throw new BadFile(
          `it looks like ${format.name}, but no record can be read (${this.firstUnreadable})`,
        );
      await this.flush();
      this.digest = this.hash.digest('hex');
    } catch (error) {
      throw error instanceof BadFile || error instanceof BadRecord ? refusalOf(this.file, error) : error;
    } finally {
      // Not awaited: a stream that waits for more would never answer.
      bytes.return?.().catch(() => {});
    }
  }

  notices(): string[] {
    const caveat = this.options.isComplete ? this.reach.caveat() : undefined;
    const failures = this.failures.ofScan(this.targets).filter((reason) => !caveat?.endsWith(reason));
    return this.naming([...failures, ...this.skips.describe(), ...(caveat ? [caveat] : [])]);
  }

  /** Why the file may lack results. */
  gaps(): string[] {
    return this.naming([...this.failures.ofScan(this.targets), ...this.failures.ofRecords()]);
  }

  reached(): Reached[] {
    return this.reach.list(this.latest);
  }

  private naming(notices: readonly string[]): string[] {
    return notices.map((notice) => `${this.file.name}: ${notice}`);
  }

  private async *counted(bytes: AsyncIterator<Buffer>): AsyncGenerator<Buffer> {
    for (;;) {
      const next = await unlessAborted(bytes.next(), this.options.signal);
      if (next.done) return;
      this.bytesRead += next.value.length;
      if (this.bytesRead > LIMITS.importBytes) throw tooLarge();
      this.hash.update(next.value);
      yield next.value;
    }
  }

  private take(entry: ImportRecord, format: ImportFormat): void {
    if (entry.kind === 'dated') {
      this.time = this.believed(entry.at);
    } else if (entry.kind === 'scanned') {
      this.noteTarget(entry.subject);
      if (this.options.isComplete) this.reach.add(entry, this.time);
    } else if (entry.kind === 'unfinished') {
      this.reach.distrust(entry.reason, entry.subject);
      this.failures.addUnfinished(entry.reason, entry.subject);
    } else if (entry.kind === 'unproven') {
      this.reach.distrust(entry.reason, entry.subject);
      if (entry.subject) this.failures.addSilent(entry.subject);
    } else if (entry.kind === 'unreadable') {
      this.firstUnreadable ??= `${entry.label}: ${entry.reason}`;
      this.reach.distrust('not every record could be read');
      this.skips.add(entry.label, entry.reason);
      this.failures.addUnreadable(entry.label);
      this.stager.skip({});
    } else {
      this.takeResults(entry, format);
    }
  }

  private takeResults(
    entry: Extract<ImportRecord, { kind: 'record' | 'extra' }>,
    format: ImportFormat,
  ): void {
    const at = entry.kind === 'record' && entry.at ? this.believed(entry.at) : this.time;
    this.hasUndated ||= at === undefined;
    for (const claim of entry.claims ?? []) {
      const { sources, subject } = claim;
      claim.at = at;
      this.noteTarget(subject);
      if (this.options.isComplete && !format.needsCoverage)
        this.reach.add({ source: sources[0], subject }, at);
    }
    if (entry.kind === 'record') this.readable++;
    if (entry.kind === 'record' && entry.skipped) {
      this.skips.add(entry.label, entry.skipped);
      this.stager.skip(this.options.isComplete ? entry : {});
    } else {
      this.stager.add(entry, entry.kind === 'record');
    }
  }

  /** A time in the future would outrank every later file. */
  private believed(at: string | undefined): string | undefined {
    if (at === undefined || at > now()) return undefined;
    this.latest = latestOf(this.latest, at);
    return at;
  }

  private noteTarget({ name, isTarget }: ScanSubject): void {
    const hasRoom = this.targets.size < LIMITS.hostsPerScan;
    if (isTarget && hasRoom && !this.targets.has(name)) this.targets.add(detach(name));
  }

  private async flush(): Promise<void> {
    // SQLite is synchronous, so without yielding a server would handle nothing else, and Ctrl-C would go unnoticed.
    await ownTurn(this.options.signal);
    await this.stager.flush();
    const { name, size } = this.file;
    this.options.onProgress?.({ name, size, bytesRead: this.bytesRead, records: this.stager.tally.records });
  }
}
