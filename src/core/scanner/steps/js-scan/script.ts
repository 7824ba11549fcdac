import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { Evidence } from '../../../shared/contracts/finding.js';
import type { Redactor } from '../../../shared/redaction/redact.js';
import { truncate } from '../../../shared/support/text.js';
import { evidenceOf } from '../../web/pages/evidence.js';
import type { ScriptAnalysis } from './analyse.js';

const MAX_EXCERPT_LENGTH = 800;

/** Where a piece of code came from. */
export interface Provenance {
  /** A URL, or the name of the user's file. */
  location: string;
  /** Which part of what is there, as in `inline script 2` or the path of an original source. */
  part?: string;
  /** The script that a source map or a licence file belongs to. */
  belongsTo?: string;
  response?: HttpResponse;
}

/** An analysed script: what the checks of this step judge. */
export class Script {
  constructor(
    readonly analysis: ScriptAnalysis,
    readonly provenance: Provenance,
    private readonly redactor: Redactor,
  ) {}

  /** Bundles change their names with every build, so what they merely contain is a finding of the site. */
  get site(): string {
    return this.provenance.response?.url.origin ?? this.provenance.location;
  }

  /** As in `line 3, column 14 of inline script 2`. */
  describe(position: number): string {
    const { text } = this.analysis;
    let [line, lineStart] = [1, 0];
    for (let end = text.indexOf('\n'); end >= 0 && end < position; end = text.indexOf('\n', end + 1)) {
      line++;
      lineStart = end + 1;
    }
    const { part } = this.provenance;
    return `line ${line}, column ${position - lineStart + 1}${part ? ` of ${part}` : ''}`;
  }

  quote(start: number, end: number, length: number): string {
    // Redacted before it is cut, or half of a secret could stay.
    return truncate(
      this.redactor.text(this.analysis.text.slice(start, Math.min(end, start + 12_000))),
      length,
    );
  }

  evidence(summary: string, excerpt: string): Evidence {
    return evidenceFrom(this.provenance, summary, excerpt, this.redactor);
  }
}

export function evidenceFrom(
  provenance: Provenance,
  summary: string,
  excerpt: string,
  redactor: Redactor,
): Evidence {
  const { response, location } = provenance;
  if (response) return evidenceOf(summary, [{ response, excerpt }], redactor);
  const quoted = truncate(redactor.text(excerpt), MAX_EXCERPT_LENGTH);
  return { summary, exchanges: [{ request: `File ${location}`, response: quoted }], command: null };
}
