import { randomUUID } from 'node:crypto';
import type { Actor } from '../../access/accounts/actor.js';
import { now, storable } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import type { App } from '../../scanner/mobile/profile.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { lineOf } from '../../shared/catalogue/messages.js';
import type { InputFile } from '../../shared/contracts/request.js';
import {
  problemOfUploadContent,
  problemOfUploadFile,
  type UploadKind,
} from '../../shared/contracts/upload.js';
import { NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { truncate } from '../../shared/support/text.js';

export interface StoredUpload extends InputFile {
  /** The content of an app is what was read of it, as JSON. */
  kind: UploadKind | 'app';
}

export function isUploadPath(text: string): boolean {
  return /^\w+\/(?:js|subdomains|app)_[\da-f-]{36}\.json$/.test(text);
}

/** Returns the path that a scan names it by. It is a key of the store, and never a path on a disk. */
export async function storeUpload(
  store: Store,
  actor: Actor,
  upload: InputFile & { kind: UploadKind },
): Promise<string> {
  const { kind, name, content } = upload;
  const problem =
    problemOfUploadFile({ name, size: Buffer.byteLength(content) }) ?? problemOfUploadContent(kind, content);
  if (problem) throw new ParapetError(lineOf(problem));
  return keep(store, actor, upload);
}

export function storeApp(store: Store, actor: Actor, app: App): Promise<string> {
  return keep(store, actor, { kind: 'app', name: app.file, content: JSON.stringify(app) });
}

async function keep(
  { db, vault }: Store,
  actor: Actor,
  { kind, name, content }: StoredUpload,
): Promise<string> {
  const path = `${actor.id}/${kind}_${randomUUID()}.json`;
  const sealed = vault.seal(content.replace(/^\ufeff/, ''));
  await db
    .insertInto('uploads')
    .values({ path, user_id: actor.id, kind, name, content: sealed, created_at: now() })
    .execute();
  const own = db.selectFrom('uploads').select('path').where('user_id', '=', actor.id);
  await db
    .deleteFrom('uploads')
    .where('user_id', '=', actor.id)
    .where('path', 'not in', own.orderBy('created_at', 'desc').limit(LIMITS.uploadsPerUser))
    .execute();
  return path;
}

export async function readUpload({ db, vault }: Store, actor: Actor, path: string): Promise<StoredUpload> {
  const row = await db
    .selectFrom('uploads')
    .select(['kind', 'name', 'content'])
    .where((eb) => eb.and({ path: storable(path), user_id: actor.id }))
    .executeTakeFirst();
  if (!row) throw new NotFoundError(`There is no upload "${truncate(path, 80)}". Upload the file again.`);
  return { ...row, content: vault.open(row.content) };
}
