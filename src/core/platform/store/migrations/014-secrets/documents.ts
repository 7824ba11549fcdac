import { gunzipSync, gzipSync } from 'node:zlib';
import { sql } from 'kysely';
import { REDACTED } from '../../../../shared/redaction/redact.js';
import { matcherOf } from '../../../../shared/redaction/spellings.js';
import { groupBy } from '../../../../shared/support/group.js';
import { rewriteRows } from '../../rewrite-rows.js';
import type { Database } from '../../sql.js';
import type { Vault } from '../../vault.js';

const SECRETS_PER_PASS = 100;
/** A run of letters and digits, apart from the escape before it. */
const RUN = /%(?:25)?[\da-f]{2}|\\u[\da-f]{4}|\\[nrt]|([a-z\d]+)/gi;

/**
 * Kept reports and snapshots repeat the findings of their day. Text loses the secrets that those held. A PDF cannot be
 * edited, and a snapshot must go on matching its digest, so they are sealed.
 */
export async function rewriteDocuments(
  trx: Database,
  vault: Vault,
  secrets: ReadonlySet<string>,
): Promise<void> {
  if (secrets.size === 0) return;
  const byRun = groupBy([...secrets], longestRunOf);
  const secretsIn = (text: string): string[] => {
    const held = new Set<string>();
    for (const [, run = ''] of text.matchAll(RUN))
      for (const secret of byRun.get(run) ?? []) held.add(secret);
    return [...held].sort((a, b) => b.length - a.length);
  };
  const documents = { key: ['id'], columns: ['content'], rowsPerPage: 5 } as const;

  await rewriteRows(trx, {
    ...documents,
    table: 'reports',
    where: sql`format <> 'pdf'`,
    async change({ content }): Promise<Record<string, string>> {
      let text = unpacked(content);
      const held = secretsIn(text);
      if (held.length === 0) return {};
      while (held.length > 0)
        text = text.replace(matcherOf(held.splice(0, SECRETS_PER_PASS)) ?? '', REDACTED);
      return { content: gzipSync(text).toString('base64'), size: String(Buffer.byteLength(text)) };
    },
  });
  await rewriteRows(trx, {
    ...documents,
    table: 'reports',
    where: sql`format = 'pdf'`,
    change: ({ content }) => ({ content: vault.seal(content ?? '') }),
  });
  await rewriteRows(trx, {
    ...documents,
    table: 'compliance_snapshots',
    change: ({ content }) => ({
      content: secretsIn(unpacked(content)).length > 0 ? vault.seal(content ?? '') : content,
    }),
  });
}

function unpacked(content: string | null): string {
  return gunzipSync(Buffer.from(content ?? '', 'base64')).toString();
}

function longestRunOf(secret: string): string {
  const runs = [...secret.matchAll(RUN)].map(([, run = '']) => run);
  return runs.sort((a, b) => b.length - a.length)[0] || secret;
}
