import type { IncomingMessage } from 'node:http';
import type { MockResponse } from '../servers.js';

export interface Context {
  /** The value of the one parameter, `v`. */
  value: string;
  /** The twin takes the safe branch. */
  isSafe: boolean;
  request: IncomingMessage;
  fields: URLSearchParams;
  /** What this case, and not its twin, has been sent to keep. */
  stored: string[];
}

/** A flaw and its safe twin: one handler, served at two paths that look alike. */
export interface Case {
  check: string;
  name: string;
  /** How the input is sent. By default in the query; `none` is a page without one. */
  via?:
    | 'query'
    | 'form'
    | 'form with a CSRF token'
    | 'multipart'
    | 'json'
    | 'path'
    | 'none'
    | 'GET form with a CSRF token'
    | 'cookie'
    | 'pair in a cookie'
    | 'header'
    | 'base64'
    | 'JSON in base64'
    | 'xml'
    | 'file name';
  sample?: string;
  /** A large application gets its probe only where the input's name or value suggests it. */
  needsAHint?: boolean;
  answer(context: Context): MockResponse | { raw: string } | Promise<MockResponse>;
  /** A second page, which shows what was stored. */
  shows?(context: Context): MockResponse;
}

export function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
