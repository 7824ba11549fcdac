import type { Evidence } from '../../../../shared/contracts/finding.js';
import type { Registration } from '../../../../shared/contracts/recon.js';
import { shellQuote } from '../../../../shared/support/text.js';

export function registrationEvidence(
  summary: string,
  { source, expires_at, status }: Registration,
): Evidence {
  const response = `expiration: ${expires_at ?? 'not given'}\nstatus: ${status.join(', ')}`;
  return {
    summary,
    exchanges: [{ request: `GET ${source}`, response }],
    command: `curl -sL ${shellQuote(source)}`,
  };
}
