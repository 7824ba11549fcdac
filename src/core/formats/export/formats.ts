export const REPORT_FORMATS = ['table', 'json', 'jsonl', 'csv'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export const FORMATS_BY_ENDING: ReadonlyMap<string, ReportFormat> = new Map([
  ['.json', 'json'],
  ['.jsonl', 'jsonl'],
  ['.ndjson', 'jsonl'],
  ['.csv', 'csv'],
  ['.txt', 'table'],
]);
