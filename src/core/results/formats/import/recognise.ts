import type { ImportTool } from '../../../shared/catalogue/formats.js';
import { csvRows, layoutsOf, missingColumns } from '../../../shared/readers/csv.js';
import { decodeStream } from '../../../shared/readers/decode-file.js';
import { leadingKeysOf, parseJsonLine } from '../../../shared/readers/json.js';
import { BadFile, cutShort } from '../../../shared/readers/problems.js';
import { peek, type Text } from '../../../shared/readers/text.js';
import { xmlRootOf } from '../../../shared/readers/xml.js';
import { isRecord } from '../../../shared/support/objects.js';
import { truncate } from '../../../shared/support/text.js';
import { readBurp } from './burp.js';
import { NESSUS_COLUMNS, readNessusCsv, readNessusXml } from './nessus.js';
import { readNmap } from './nmap.js';
import { readNucleiJson, readNucleiLines } from './nuclei.js';
import { OPENVAS_COLUMNS, readOpenvasCsv, readOpenvasXml } from './openvas.js';
import { PARAPET_COLUMNS, readParapetCsv, readParapetJson } from './parapet.js';
import type { ImportRecord } from './record.js';
import { readSarif } from './sarif.js';
import { readTrivy } from './trivy.js';
import { readZapJson, readZapXml } from './zap.js';

const HEAD_LENGTH = 256 * 1024;
const KNOWN =
  'These are read: nmap XML, nuclei JSON, ZAP XML and JSON, Burp XML, Nessus XML and CSV, OpenVAS XML and CSV, ' +
  "SARIF, Trivy JSON, and Parapet's JSON and CSV";

export interface ImportFormat {
  name: string;
  read(text: Text): AsyncIterable<ImportRecord>;
  /** A finding on a host does not show that the tool's other findings there were looked for. */
  needsCoverage?: boolean;
}

const XML_FORMATS: (ImportFormat & { roots: string[] })[] = [
  { name: 'nmap-xml', roots: ['nmaprun'], read: readNmap, needsCoverage: true },
  { name: 'zap-xml', roots: ['OWASPZAPReport'], read: readZapXml },
  { name: 'burp-xml', roots: ['issues'], read: readBurp },
  { name: 'nessus-xml', roots: ['NessusClientData_v2'], read: readNessusXml },
  {
    name: 'openvas-xml',
    roots: ['report', 'get_reports_response', 'get_results_response'],
    read: readOpenvasXml,
  },
];

const NUCLEI_KEYS = ['template-id', 'templateID', 'template_id', 'matched-at', 'curl-command'];
const NUCLEI_LINES: ImportFormat = { name: 'nuclei-jsonl', read: readNucleiLines };
const NUCLEI_LIST: ImportFormat = { name: 'nuclei-json', read: readNucleiJson };

const EMPTY: ImportFormat = {
  ...NUCLEI_LINES,
  async *read() {
    yield {
      kind: 'unfinished',
      reason: 'it is empty. If nuclei found nothing, say so with --input-format nuclei',
    };
  },
};

/** Each of `keys` is a set that marks the format. There are several, as only a file's start is seen. */
const JSON_FORMATS: (ImportFormat & { keys: string[][] })[] = [
  { name: 'sarif', keys: [['runs']], read: readSarif },
  {
    name: 'zap-json',
    keys: [['site', '@version'], ['site', '@generated'], ['@programName']],
    read: readZapJson,
  },
  {
    name: 'trivy-json',
    keys: [
      ['ArtifactName'],
      ['SchemaVersion'],
      ['ClusterName'],
      ['Target', 'Type'],
      ['Target', 'Vulnerabilities'],
    ],
    read: readTrivy,
  },
  {
    name: 'parapet-json',
    keys: [
      ['schema', 'scan'],
      ['cleanup', 'coverage'],
      ['fingerprint', 'check'],
    ],
    read: readParapetJson,
    needsCoverage: true,
  },
];

const CSV_FORMATS = [
  { name: 'openvas-csv', columns: OPENVAS_COLUMNS, readRows: readOpenvasCsv },
  { name: 'nessus-csv', columns: NESSUS_COLUMNS, readRows: readNessusCsv },
  { name: 'parapet-csv', columns: PARAPET_COLUMNS, readRows: readParapetCsv, needsCoverage: true },
];

/**
 * Tells a file's format from its content, and starts to read it.
 * @param tool Whose format the user says that it is.
 */
export async function openResults(
  bytes: AsyncIterable<Buffer>,
  tool?: ImportTool,
): Promise<{ format: ImportFormat; entries: AsyncIterable<ImportRecord> }> {
  const [pieces, text] = await peek(decodeStream(bytes), HEAD_LENGTH);
  const head = pieces.join('');
  const isEmpty = head.length < HEAD_LENGTH && head.trim() === '';
  // nuclei leaves an empty file when it finds nothing. So does any tool that crashes.
  const format = isEmpty ? (tool === 'nuclei' ? NUCLEI_LINES : EMPTY) : await formatOf(head);
  if (tool && !isEmpty && !format.name.startsWith(tool))
    throw new BadFile(`it is ${format.name}, not ${tool}`);
  return { format, entries: format.read(text) };
}

async function formatOf(head: string): Promise<ImportFormat> {
  const start = head.trimStart();
  if (start.startsWith('<')) return xmlFormatOf(start);
  if (/^(?:\{|\[\s*(?:[[{\]]|$))/.test(start)) return jsonFormatOf(start);
  // nuclei's log may have gone to the same file.
  return hasNucleiLine(head) ? NUCLEI_LINES : csvFormatOf(head);
}

function csvFormatOf(head: string): ImportFormat {
  let nearest: string | undefined;
  let hasKnownColumn = false;
  for (const layout of layoutsOf(head)) {
    for (const format of CSV_FORMATS) {
      const [missing, ...others] = missingColumns(format.columns, layout);
      if (!missing) return { ...format, read: (text) => format.readRows(csvRows(text, layout)) };
      hasKnownColumn ||= others.length + 1 < format.columns.length;
      if (others.length === 0) nearest ??= `it would be ${format.name}, but has no column "${missing}"`;
    }
  }
  if (lacksXmlStart(head)) throw startMissing('XML');
  if (/(?:^|[{,]\s{0,80})"[\w@$-]{1,60}" ?: ?["\d[{]/.test(head)) throw startMissing('JSON');
  if (hasKnownColumn && head.length < HEAD_LENGTH && !/[\r\n]/.test(head))
    throw cutShort('inside its header row');
  throw unknown(nearest ?? 'it does not begin like XML or JSON, or with a CSV header that is known');
}

function xmlFormatOf(head: string): ImportFormat {
  const root = xmlRootOf(head);
  if (lacksXmlStart(head) && !XML_FORMATS.some(({ roots }) => roots.includes(root ?? '')))
    throw startMissing('XML');
  if (root === undefined && head.length < HEAD_LENGTH) throw cutShort('before its first element');
  const format = XML_FORMATS.find(({ roots }) => roots.includes(root ?? ''));
  // Other tools' reports go by these plain names too.
  const isLookalike =
    (root === 'issues' && !/burpVersion|<serialNumber/.test(head)) ||
    (root === 'report' && !/<(?:results|gmp|omp|scan_run_status)\b|\bformat_id=/.test(head));
  if (format && !isLookalike) return format;
  const name = truncate(root ?? '', 40);
  if (isLookalike && head.length < HEAD_LENGTH && !head.includes(`</${root}`) && !/\/>\s*$/.test(head))
    throw cutShort(`inside <${name}>`);
  throw unknown(`it is XML that starts with <${name}>`);
}

/** Whether it closes an element that it never opened. */
function lacksXmlStart(head: string): boolean {
  const opened = new Set<string>();
  for (const [, slash, name = ''] of head.matchAll(/<(\/?)([A-Za-z][\w:.-]*)(?=[\s/>])/g)) {
    if (slash && !opened.has(name)) return true;
    opened.add(name);
  }
  return false;
}

async function jsonFormatOf(head: string): Promise<ImportFormat> {
  const isList = head.startsWith('[');
  if (/^\[\s*\]\s*$/.test(head)) return NUCLEI_LIST;
  if (!isList && hasNucleiLine(head)) return NUCLEI_LINES;

  const { keys: found, problem } = await leadingKeysOf(head);
  const isMarked = (sets: string[][]): boolean => sets.some((keys) => keys.every((key) => found.has(key)));
  if (NUCLEI_KEYS.some((key) => found.has(key)))
    return isList ? NUCLEI_LIST : { ...NUCLEI_LINES, read: readNucleiJson };
  const format = JSON_FORMATS.find(({ keys }) => isMarked(keys));
  if (format) return format;
  // The head of a long file always ends mid-document, so that is not an error.
  if (problem && (head.length < HEAD_LENGTH || found.size === 0)) throw problem;
  throw unknown(`it is JSON with the keys ${truncate([...found].join(', '), 100) || 'of no report'}`);
}

function hasNucleiLine(head: string): boolean {
  return (head.match(/(?<=^|\n)\{[^\n]*/g) ?? []).some((line) => {
    const value = parseJsonLine(line);
    return isRecord(value) && NUCLEI_KEYS.some((key) => key in value);
  });
}

function startMissing(language: string): BadFile {
  return new BadFile(`it is cut: it holds ${language} whose beginning is missing. Export or copy it again`);
}

function unknown(seen: string): BadFile {
  return new BadFile(`its format is not recognised: ${seen}. ${KNOWN}`);
}
