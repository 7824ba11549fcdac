import { basename } from 'node:path/posix';
import type { SkippedTemplate } from '../../../shared/contracts/api/feeds.js';
import type { InputFile } from '../../../shared/contracts/request.js';
import { decodeFile } from '../../../shared/readers/decode-file.js';
import { parseYaml, YamlError } from '../../../shared/readers/parse-yaml.js';
import { BadFile } from '../../../shared/readers/problems.js';
import { peek } from '../../../shared/readers/text.js';
import { ownTurn } from '../../../shared/support/abort.js';
import { isRecord } from '../../../shared/support/objects.js';
import { truncate } from '../../../shared/support/text.js';
import { readFeed, unpacked } from '../../intel/read/index.js';
import type { ParsedFeed } from '../../intel/read/parsed-feed.js';
import { FEED_KEYS } from '../feed-names.js';
import { IGNORE_FILE, isHelperFile, isTemplateFile, TEMPLATE_LIMITS, TOO_LARGE } from '../format/files.js';
import { eachTemplate } from '../format/read-templates.js';
import { textsSchema } from '../format/scalars.js';
import { ARCHIVE_HEAD_BYTES, filesIn, isArchive, tooManyBytes, tooManyFiles } from './archive.js';
import { type Candidate, candidateOf, indexOf } from './fit.js';

const MAX_NAME_LENGTH = 300;
const IGNORED = `its authors list it in ${IGNORE_FILE}`;

/** Reads a feed of any kind. An archive is one of templates. */
export async function readAnyFeed(
  bytes: AsyncIterable<Buffer>,
  wanted: ReadonlySet<string>,
  signal: AbortSignal,
): Promise<ParsedFeed> {
  const [head, whole] = await peek(unpacked(bytes), ARCHIVE_HEAD_BYTES);
  return isArchive(Buffer.concat(head)) ? readTemplateFeed(whole, signal) : readFeed(whole, wanted);
}

/** Each template is vetted here, and again by the scan that runs it. */
async function readTemplateFeed(bytes: AsyncIterable<Buffer>, signal: AbortSignal): Promise<ParsedFeed> {
  const { files, skipped, modified } = await unpack(bytes, signal);
  const entries = new Map<string, unknown>();
  const candidates: Candidate[] = [];
  let size = 0;
  for (const result of eachTemplate(files, 'feed')) {
    await ownTurn(signal);
    size += 'size' in result ? result.size : 0;
    if (size > TEMPLATE_LIMITS.feedBytes) throw tooManyBytes();
    if (skipped.length + candidates.length >= TEMPLATE_LIMITS.entries) throw tooManyFiles();
    if ('reason' in result) skipped.push(result);
    else {
      entries.set(result.signature.check.id, result.written);
      candidates.push(candidateOf(result.signature));
    }
  }
  if (candidates.length === 0) {
    const [first] = skipped;
    const example = first ? `: ${first.name} is skipped because ${first.reason}` : '';
    throw new BadFile(`it holds no template that can be run${example}`);
  }
  entries.set(FEED_KEYS.index, indexOf(candidates)).set(FEED_KEYS.skipped, skipped);
  const date = new Date(Math.min(modified, Date.now())).toISOString();
  return { feed: 'templates', entries, size: candidates.length, date, skipped: skipped.length };
}

interface Unpacked {
  files: InputFile[];
  skipped: SkippedTemplate[];
  /** When the newest template was changed. */
  modified: number;
}

async function unpack(bytes: AsyncIterable<Buffer>, signal: AbortSignal): Promise<Unpacked> {
  const result: Unpacked = { files: [], skipped: [], modified: 0 };
  const ignored = new Set<string>();
  let total = 0;
  for await (const { path, size, modified, read } of filesIn(bytes)) {
    signal.throwIfAborted();
    const name = truncate(path.replace(/^\.\//, ''), MAX_NAME_LENGTH);
    const isTemplate = isTemplateFile(name);
    const isAside = isHelperFile(name) || basename(name) === IGNORE_FILE;
    if (isTemplate && size > TEMPLATE_LIMITS.templateBytes) result.skipped.push({ name, reason: TOO_LARGE });
    else if (isTemplate || (isAside && size <= TEMPLATE_LIMITS.helperBytes)) {
      total += size;
      if (total > TEMPLATE_LIMITS.feedBytes) throw tooManyBytes();
      const content = decodeFile(await read());
      if (basename(name) !== IGNORE_FILE) result.files.push({ name, content });
      else for (const file of ignoredBy(content)) ignored.add(name.replace(IGNORE_FILE, '') + file);
      if (isTemplate) result.modified = Math.max(result.modified, modified.getTime() || 0);
    }
  }
  for (const { name } of result.files) if (ignored.has(name)) result.skipped.push({ name, reason: IGNORED });
  const files = result.files.filter(({ name }) => !ignored.has(name));
  return { ...result, files: files.sort((a, b) => (a.name < b.name ? -1 : 1)) };
}

function ignoredBy(content: string): string[] {
  try {
    const list = parseYaml(content);
    return textsSchema.parse(isRecord(list) ? list.files : []);
  } catch (error) {
    throw error instanceof YamlError ? new BadFile(`its ${IGNORE_FILE} is not valid YAML`) : error;
  }
}
