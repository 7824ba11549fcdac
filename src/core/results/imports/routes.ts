import type { Database } from '../../platform/store/sql.js';
import { holdsRoute } from '../../scanner/places/fingerprint.js';
import { fingerprintOnRoute, type KnownRoutes } from '../../scanner/places/route.js';
import { loadKnownRoutes } from '../findings/known-routes.js';
import type { Claim } from '../formats/import/record.js';

/** Gives an import's injection flaws the fingerprints of their routes. */
export class Routes {
  private readonly byCheck = new Map<string, KnownRoutes>();

  constructor(private readonly projectId: string) {}

  async apply(trx: Database, claims: readonly Claim[]): Promise<void> {
    for (const { flaw } of claims) {
      // Parapet's own report may hold a finding from before there were routes, which stays as it is.
      if (!flaw.route || (flaw.step !== null && !holdsRoute(flaw.fingerprint))) continue;
      const known =
        this.byCheck.get(flaw.check) ?? (await loadKnownRoutes(trx, this.projectId, [flaw.check]));
      this.byCheck.set(flaw.check, known);
      flaw.fingerprint = fingerprintOnRoute(flaw.fingerprint, flaw.route, known);
    }
  }
}
