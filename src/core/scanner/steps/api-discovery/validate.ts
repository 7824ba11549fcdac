import type { InputFile } from '../../../shared/contracts/request.js';
import { ParapetError } from '../../../shared/support/errors.js';
import { listSome, plural } from '../../../shared/support/text.js';
import type { Plan } from '../../engine/plan.js';
import { scopeOf } from '../../engine/plan-gate.js';
import { type Description, readDescription } from '../../web/api/description.js';
import type { Entries } from '../../web/api/json.js';
import { ANY_ORIGIN, GivenDescription } from './given-description.js';
import { applicationOrigin } from './har/read.js';
import { harOf, recordedRequests, unknownMethodsIn } from './har/recording.js';
import { locationOfFile } from './openapi/bundle.js';

/**
 * Checks the user's descriptions, and sets apart the files that they refer to. The plan is about to be stored, so a
 * HAR file or a collection is cut down in it.
 */
export function validateDescriptions(plan: Plan): string[] {
  const urls = plan.apiDescriptions.filter((source) => 'url' in source);
  for (const { url } of urls) validateUrl(url);
  const files = plan.apiDescriptions.filter((source) => 'content' in source);
  const read = new Map(files.map((file) => [file, tryToRead(file)]));
  const ofFormat = (format: Description['format']): [InputFile, Description][] =>
    [...read].flatMap(([file, one]) => ('format' in one && one.format === format ? [[file, one]] : []));
  const environments = ofFormat('postman').length > 0 ? ofFormat('postman environment') : [];

  const scope = files.length > 0 ? scopeOf(plan) : undefined;
  const parts = new Set<InputFile>();
  const mains = new Map<InputFile, GivenDescription | ParapetError>();
  for (const [file, description] of read) {
    if (!scope || environments.some(([one]) => one === file)) continue;
    const values = environments.map(([, { document }]) => document.values);
    const given = catching(() => {
      if (description instanceof ParapetError) throw description;
      const one = new GivenDescription(description, locationOfFile(file.name), plan, scope, values);
      for (const part of one.bundle.addFiles(files.filter((other) => other !== file))) parts.add(part);
      return one;
    });
    mains.set(file, given);
  }

  // Two files that each have operations may share their schemas with one another.
  const isOnlyPart = (file: InputFile): boolean =>
    files.some(({ name }) => name === file.name && [...parts].some((part) => part.name === name)) &&
    !hasPaths(read.get(file));
  const kept = [...mains].filter(([file]) => !isOnlyPart(file));
  plan.apiDescriptions = [...kept.map(([file]) => file), ...urls];
  plan.apiParts = [...parts];
  // A description whose part is broken says more than that part does by itself.
  const inOrder = kept.toSorted(([a], [b]) => Number(hasPaths(read.get(b))) - Number(hasPaths(read.get(a))));
  return inOrder.flatMap(([file, given]) => {
    const notices =
      given instanceof ParapetError
        ? given
        : catching(() => validateFile(file, read.get(file) as Description, given, plan));
    if (notices instanceof ParapetError)
      throw new ParapetError(`${file.name} cannot be used as a description of an API: ${notices.message}.`);
    return notices.map((notice) => `${file.name}: ${notice}.`);
  });
}

function tryToRead({ content }: InputFile): Description | ParapetError {
  return catching(() => readDescription(content));
}

function hasPaths(description: Description | ParapetError | undefined): boolean {
  return (
    description !== undefined &&
    'document' in description &&
    Object.keys(description.document.paths ?? {}).length > 0
  );
}

function catching<Result>(work: () => Result): Result | ParapetError {
  try {
    return work();
  } catch (error) {
    if (error instanceof ParapetError) return error;
    throw error;
  }
}

function validateUrl(text: string): void {
  // The URL is not repeated: it may hold a credential.
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    throw new ParapetError('The URL given to --openapi is not a valid http or https URL.');
  }
  const { username, password } = new URL(text);
  if (username || password) throw new ParapetError('Give the credentials for the URL of --openapi with -H.');
}

function validateFile(
  file: InputFile,
  { format, document }: Description,
  given: GivenDescription,
  plan: Plan,
): string[] {
  if (format === 'har') return validateRecording(file, document, given, plan);
  if (format === 'postman') file.content = JSON.stringify(given.bundle.main);
  const { endpoints, omissions } = given.readFor(ANY_ORIGIN);
  // What lies at a URL is known only once the scan has fetched it.
  if (given.bundle.takeWanted(/^http/)) return [];
  if (endpoints.length === 0) throw new ParapetError(['it describes no operation', ...omissions].join('; '));
  return [...given.notices, ...omissions];
}

function validateRecording(
  file: InputFile,
  document: Entries,
  { isInScope }: GivenDescription,
  plan: Plan,
): string[] {
  const requests = recordedRequests(document);
  const targets = plan.targets.flatMap((text) =>
    /^https?:/.test(text) && URL.canParse(text) ? [new URL(text).origin] : [],
  );
  const main = applicationOrigin(requests, targets);
  const omissions = unknownMethodsIn(document);
  const origins = [...new Set(requests.map(({ url }) => new URL(url).origin))];
  const used = origins.filter((origin) => origin === main || isInScope(new URL(origin)));
  if (used.length === 0)
    throw new ParapetError(['it records no request to the application itself', ...omissions].join('; '));

  const kept = requests.filter(({ url }) => used.includes(new URL(url).origin));
  // Of the referers, only what shows whose requests these are is kept.
  file.content = harOf(
    kept.map((each) => ({
      ...each,
      headers: each.headers.filter(({ name, value }) => name !== 'referer' || used.includes(value)),
    })),
  );
  const others = origins.filter((origin) => !used.includes(origin));
  const dropped =
    others.length > 0
      ? `, and drops ${plural(requests.length - kept.length, 'request')} to ${listSome(others, 3)}, which --scope would allow`
      : '';
  return [
    `the scan uses what was sent to ${listSome(used, 5)}, without its credentials${dropped}`,
    ...omissions,
  ];
}
