import * as z from 'zod';
import type { Message } from '../catalogue/messages.js';
import type { StepId } from '../catalogue/steps.js';

export const UPLOAD_KINDS = ['js', 'subdomains'] as const;
export const uploadKindSchema = z.enum(UPLOAD_KINDS);
export type UploadKind = z.infer<typeof uploadKindSchema>;

export const UPLOAD_LIMITS = { bytes: 5_242_880, characters: 100_000, subdomains: 100 } as const;

export const UPLOAD_MESSAGES = {
  tooLarge: { title: 'File Too Large', text: 'Maximum file size is 5MB' },
  wrongType: { title: 'Invalid File Type', text: 'Only JSON files are allowed' },
  badName: { title: 'Invalid Filename', text: 'Filename contains invalid characters' },
  tooLong: { title: 'File Content Too Large', text: 'Maximum content size is 100KB' },
  notJson: { title: 'Invalid JSON', text: 'Please upload a valid JSON file' },
  notACollection: { title: 'Invalid Content', text: 'File must contain a JSON object or array' },
  tooManyItems: { title: 'Too Many Items', text: `Maximum ${UPLOAD_LIMITS.subdomains} items allowed` },
  suspicious: { title: 'Suspicious Content Detected', text: 'File contains potentially malicious content' },
  unreadable: { title: 'File Read Error', text: 'Unable to read the file' },
} as const satisfies Record<string, Message>;

// As whole tokens, so that "metadata:" and "upload=" pass.
const SUSPICIOUS = /<\/?script(?![\w-])|(?<![\w-])(?:(?:javascript|vbscript|data):|on(?:load|error)\s*=)/i;

/** What is wrong with a file, as far as can be told before it is read. */
export function problemOfUploadFile(file: { name: string; size: number }): Message | undefined {
  if (file.size > UPLOAD_LIMITS.bytes) return UPLOAD_MESSAGES.tooLarge;
  if (!/\.json$/i.test(file.name)) return UPLOAD_MESSAGES.wrongType;
  return /^[\w.-]+$/.test(file.name) ? undefined : UPLOAD_MESSAGES.badName;
}

export function problemOfUploadContent(kind: UploadKind, content: string): Message | undefined {
  if (content.length > UPLOAD_LIMITS.characters) return UPLOAD_MESSAGES.tooLong;
  let value: unknown;
  try {
    value = JSON.parse(content.replace(/^\ufeff/, ''));
  } catch {
    return UPLOAD_MESSAGES.notJson;
  }
  if (typeof value !== 'object' || value === null) return UPLOAD_MESSAGES.notACollection;

  const { keys, texts } = stringsIn(value);
  const items = Math.max(texts.length, Array.isArray(value) ? value.length : 0);
  if (kind === 'subdomains' && items > UPLOAD_LIMITS.subdomains) return UPLOAD_MESSAGES.tooManyItems;
  // The parsed text is checked, since an escape would hide a token in the raw one.
  return [...keys, ...texts].some((text) => SUSPICIOUS.test(text)) ? UPLOAD_MESSAGES.suspicious : undefined;
}

/** Without recursion, as a file may be nested deeper than the stack. */
export function stringsIn(json: unknown): { keys: string[]; texts: string[] } {
  const found = { keys: [] as string[], texts: [] as string[] };
  const values = [json];
  for (const value of values) {
    if (typeof value === 'string') found.texts.push(value);
    if (typeof value !== 'object' || value === null) continue;
    for (const [key, inner] of Object.entries(value)) {
      if (!Array.isArray(value)) found.keys.push(key);
      values.push(inner);
    }
  }
  return found;
}

/** The one step that reads each kind of file. */
export const UPLOAD_READERS: Record<UploadKind | 'app', StepId> = {
  js: 'js_scan',
  subdomains: 'subdomain_scan',
  app: 'mobile_security',
};
