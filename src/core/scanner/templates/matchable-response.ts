import { type HttpResponse, headerValues } from '../../platform/net/http-message.js';
import { decodeFile } from '../../shared/readers/decode-file.js';
import type { Part } from './template.js';

/** A response in the parts that templates look at. */
export class MatchableResponse {
  readonly status: number;
  private readonly text: string;

  /** @param rewrite Applied to every part before it is looked at. */
  constructor(
    readonly response: HttpResponse,
    isOwnRange: boolean,
    private readonly rewrite: (text: string) => string = (text) => text,
  ) {
    // The template did not ask for a range, and so expects the status of the whole file.
    this.status = isOwnRange && response.status === 206 ? 200 : response.status;
    this.text = rewrite(
      hasByteOrderMark(response.body) ? decodeFile(response.body) : response.body.toString(),
    );
  }

  textOf(part: Part): string {
    if (part === 'body') return this.text;
    if (part === 'header' || part === 'all_headers') return this.head;
    if (part === 'all' || part === 'response' || part === 'raw') {
      return `HTTP/1.1 ${this.status}\r\n${this.head}\r\n${this.text}`;
    }
    return this.header(part);
  }

  bytesOf(part: Part): Buffer {
    return part === 'body' ? this.response.body : Buffer.from(this.textOf(part));
  }

  /** Templates write `content_type` for `Content-Type`. */
  header(key: string): string {
    return this.rewrite(headerValues(this.response, key.toLowerCase().replaceAll('_', '-')).join(' '));
  }

  /** With names in the capitals that templates are written against. */
  private get head(): string {
    const lines = Object.keys(this.response.headers).flatMap((name) => {
      const spelled = name.replace(/(?<=^|-)[a-z]/g, (letter) => letter.toUpperCase());
      return headerValues(this.response, name).map((value) => `${spelled}: ${value}\r\n`);
    });
    return this.rewrite(lines.join(''));
  }
}

/** Files that were saved on Windows begin with one, which would defeat every pattern that is tied to the start. */
function hasByteOrderMark(body: Buffer): boolean {
  return /^(?:efbbbf|fffe|feff)/.test(body.toString('hex', 0, 3));
}
