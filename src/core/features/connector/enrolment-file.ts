import { accessSync, constants, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { createHome } from '../../platform/store/home.js';
import { parseJson } from '../../shared/readers/parse-json.js';
import { codeOf, ParapetError } from '../../shared/support/errors.js';
import { cannotRead } from '../../shared/support/file-errors.js';

const FILE = 'connector.json';

const enrolmentSchema = z.object({
  server: z.string(),
  /** The asset's name. */
  target: z.string(),
  credential: z.string(),
  /** The hash of the token that was exchanged, so that the same command can be run again. */
  token_hash: z.string(),
});
export type Enrolment = z.infer<typeof enrolmentSchema>;

/** Undefined without a file, or with a damaged one, which a new enrolment replaces. */
export function readEnrolment(home: string): Enrolment | undefined {
  const path = join(home, FILE);
  try {
    return enrolmentSchema.safeParse(parseJson(readFileSync(path, 'utf8'))).data;
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw cannotRead(path, error);
  }
}

/** Call it before the token is used up. */
export function assertCanSave(home: string): void {
  createHome(home);
  try {
    accessSync(home, constants.W_OK);
  } catch (error) {
    throw new ParapetError(
      `${home} cannot be written to (${codeOf(error)}). Set PARAPET_HOME to a folder that can.`,
    );
  }
}

export function saveEnrolment(home: string, enrolment: Enrolment): void {
  const path = join(home, FILE);
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, JSON.stringify(enrolment), { mode: 0o600, flush: true });
  renameSync(draft, path);
}
