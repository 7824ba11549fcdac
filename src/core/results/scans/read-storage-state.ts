import * as z from 'zod';
import { isCookieFor } from '../../platform/net/http/cookies.js';
import type { BrowserState } from '../../platform/net/http/identity.js';
import { browserStateSchema } from '../../scanner/engine/plan.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { inMebibytes } from '../../shared/catalogue/units.js';
import type { InputFile } from '../../shared/contracts/input-file.js';
import { parseJson } from '../../shared/readers/parse-json.js';
import { ParapetError } from '../../shared/support/errors.js';
import { listSome } from '../../shared/support/text.js';

const savedSchema = browserStateSchema.partial().refine(({ cookies, origins }) => cookies ?? origins);

/** Reads a session that Playwright saved. What it holds of other sites than the targets is dropped. */
export function readStorageState({ name, content }: InputFile, targets: readonly URL[]): BrowserState {
  if (content.length > LIMITS.storageStateBytes)
    throw new ParapetError(
      `${name} is larger than ${inMebibytes(LIMITS.storageStateBytes)}. Save a session of the target alone.`,
    );
  const json = parseJson(content.trim());
  if (json === undefined)
    throw new ParapetError(`${name} is not valid JSON. Give the file as Playwright saved it.`);
  const { data, error } = savedSchema.safeParse(json);
  if (!data) {
    const path = z.core.toDotPath(error.issues[0]?.path ?? []);
    throw new ParapetError(
      `${name} is no storage state of Playwright's${path && ` (at ${path})`}: JSON with "cookies" and "origins" is expected.`,
    );
  }
  const { cookies = [], origins = [] } = data;
  const own = cookies.filter((cookie) => targets.some((target) => isCookieFor(cookie, target)));
  const state = {
    cookies: own.filter(({ expires }) => expires < 0 || expires * 1000 > Date.now()),
    origins: origins.filter(({ origin }) => targets.some((target) => target.origin === origin)),
  };
  if (state.cookies.length + state.origins.length > 0) return state;
  if (own.length > 0) throw new ParapetError(`The cookies in ${name} have run out. Save the session again.`);
  const sites = [
    ...new Set([...cookies.map(({ domain }) => domain), ...origins.map(({ origin }) => origin)]),
  ];
  throw new ParapetError(
    `${name} holds no cookie or storage of the targets${sites.length > 0 ? `, only of ${listSome(sites, 3)}` : ''}.`,
  );
}
