import type { InputFile } from '../../../shared/contracts/request.js';
import { ParapetError } from '../../../shared/support/errors.js';
import { plural } from '../../../shared/support/text.js';
import type { Plan } from '../../engine/plan.js';
import { readDescription } from '../../web/api/description.js';
import type { Entries } from '../../web/api/json.js';
import { readFor } from './given-task.js';
import { applicationOrigin } from './har/read.js';
import { harOf, recordedRequests, unknownMethodsIn } from './har/recording.js';

const ANY_ORIGIN = 'http://parapet.invalid';

/** Checks the user's descriptions. The plan is about to be stored, so a HAR file is cut down in it. */
export function validateDescriptions(plan: Plan): string[] {
  return plan.apiDescriptions.flatMap((source) => {
    if ('url' in source) return validateUrl(source.url);
    try {
      return validateFile(source, plan);
    } catch (error) {
      if (!(error instanceof ParapetError)) throw error;
      throw new ParapetError(`${source.name} cannot be used as a description of an API: ${error.message}.`);
    }
  });
}

function validateUrl(text: string): string[] {
  // The URL is not repeated: it may hold a credential.
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    throw new ParapetError('The URL given to --openapi is not a valid http or https URL.');
  }
  const { username, password } = new URL(text);
  if (username || password) throw new ParapetError('Give the credentials for the URL of --openapi with -H.');
  return [];
}

function validateFile(file: InputFile, plan: Plan): string[] {
  const description = readDescription(file.content);
  if (description.format === 'har') return validateRecording(file, description.document, plan);
  const { endpoints, omissions } = readFor(description, ANY_ORIGIN, null);
  if (endpoints.length === 0) throw new ParapetError(['it describes no operation', ...omissions].join('; '));
  return omissions.map((omission) => `${file.name}: ${omission}.`);
}

function validateRecording(file: InputFile, document: Entries, plan: Plan): string[] {
  const requests = recordedRequests(document);
  const targets = plan.targets.flatMap((text) =>
    /^https?:/.test(text) && URL.canParse(text) ? [new URL(text).origin] : [],
  );
  const origin = applicationOrigin(requests, targets);
  const omissions = unknownMethodsIn(document);
  if (origin === undefined)
    throw new ParapetError(['it records no request to the application itself', ...omissions].join('; '));

  const kept = requests.filter(({ url }) => [origin, ...targets].includes(new URL(url).origin));
  // With the others gone, no referer is needed to tell whose requests these are.
  file.content = harOf(
    kept.map((each) => ({ ...each, headers: each.headers.filter(({ name }) => name !== 'referer') })),
  );
  const others = requests.length - kept.length;
  const dropped = others > 0 ? `, and drops ${plural(others, 'request')} to other origins` : '';
  const use = `the scan uses what was sent to ${origin}, without its credentials${dropped}`;
  return [use, ...omissions].map((notice) => `${file.name}: ${notice}.`);
}
