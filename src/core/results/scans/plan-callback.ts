import type { Actor } from '../../access/accounts/actor.js';
import { type CallbackAddress, formatCallback, parseCallback } from '../../platform/callbacks/address.js';
import { serverCallback } from '../../platform/callbacks/relay.js';
import { formatEndpoint } from '../../platform/net/host.js';
import type { Database } from '../../platform/store/sql.js';
import type { ScanRequest } from '../../shared/contracts/request.js';
import { ForbiddenError } from '../../shared/support/errors.js';

/** An address opens a port on the machine of the scan, and is where targets are sent. So only an admin chooses one. */
export async function planCallback(
  db: Database,
  { callback, callback_zone }: Pick<ScanRequest, 'callback' | 'callback_zone'>,
  { role }: Pick<Actor, 'role'>,
): Promise<CallbackAddress | null> {
  const wanted = parseCallback(callback, callback_zone);
  const served = wanted && (await serverCallback(db));
  if (wanted && served && formatEndpoint(served) === formatEndpoint(wanted)) return served;
  if (!wanted || role === 'admin') return wanted;
  throw new ForbiddenError(
    served
      ? `Only an admin can choose a callback address. Leave it out, and the scan uses this server's: ${formatCallback(served)}.`
      : 'Only an admin can choose a callback address, or give the server one for all its scans.',
  );
}
