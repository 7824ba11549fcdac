export const LISTING_FORMATS = ['table', 'json', 'jsonl', 'csv'] as const;

export function isListingFormat(name: unknown): boolean {
  return LISTING_FORMATS.some((format) => format === name);
}

interface FormatDefinition {
  /** The first is given to a file that Parapet names. */
  endings: readonly string[];
  mediaType: string;
  alias?: string;
  /** No terminal can show it. */
  isBinary?: true;
}

export const FORMATS = {
  table: { endings: [], mediaType: 'text/plain' },
  text: { endings: ['.txt'], mediaType: 'text/plain' },
  markdown: { endings: ['.md', '.markdown'], mediaType: 'text/markdown', alias: 'md' },
  html: { endings: ['.html', '.htm'], mediaType: 'text/html' },
  pdf: { endings: ['.pdf'], mediaType: 'application/pdf', isBinary: true },
  docx: {
    endings: ['.docx'],
    mediaType: 'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
    isBinary: true,
  },
  csv: { endings: ['.csv'], mediaType: 'text/csv' },
  json: { endings: ['.json'], mediaType: 'application/json' },
  jsonl: { endings: ['.jsonl', '.ndjson'], mediaType: 'application/x-ndjson' },
  sarif: { endings: ['.sarif', '.sarif.json'], mediaType: 'application/sarif+json' },
  junit: { endings: ['.xml'], mediaType: 'application/xml' },
  gitlab: {
    endings: ['.gitlab.json', 'gl-dast-report.json'],
    mediaType: 'application/json',
    alias: 'gitlab-dast',
  },
} as const satisfies Record<string, FormatDefinition>;

export type ReportFormat = keyof typeof FORMATS;

export const REPORT_FORMATS = Object.keys(FORMATS) as ReportFormat[];

export const FORMATS_BY_ENDING: ReadonlyMap<string, ReportFormat> = new Map(
  REPORT_FORMATS.flatMap((format) => FORMATS[format].endings.map((ending) => [ending, format] as const)),
);

export function isBinaryFormat(format: ReportFormat | undefined): boolean {
  return format !== undefined && 'isBinary' in FORMATS[format];
}

/** The format that a typed name means, whatever its case. */
export function findFormat(name: string): ReportFormat | undefined {
  const normal = name.trim().toLowerCase();
  const definitions: Record<ReportFormat, FormatDefinition> = FORMATS;
  return REPORT_FORMATS.find((format) => format === normal || definitions[format].alias === normal);
}

/** By the longest ending that fits, so that `a.sarif.json` is SARIF. */
export function formatOfFileName(name: string): ReportFormat | undefined {
  const fitting = [...FORMATS_BY_ENDING].filter(([ending]) => name.toLowerCase().endsWith(ending));
  return fitting.sort(([a], [b]) => b.length - a.length)[0]?.[1];
}

/** The name of each format that can be imported starts with one of these. */
export const IMPORT_TOOLS = [
  'nmap',
  'nuclei',
  'zap',
  'burp',
  'nessus',
  'openvas',
  'sarif',
  'trivy',
  'parapet',
] as const;
export type ImportTool = (typeof IMPORT_TOOLS)[number];
