import { parseJson } from '../../../shared/readers/parse-json.js';
import { ownTurn } from '../../../shared/support/abort.js';
import { type Credential, maskCredentials } from '../../secrets/credentials.js';
import { findEndpoints, type ScriptEndpoint } from './find/endpoints.js';
import { type Flow, findFlows } from './find/flows.js';
import { findBanners, findVersions, type Library } from './find/libraries.js';
import { fragmentsOf } from './syntax/fragments.js';
import { BrokenScript, parseWhole, UnparsedError } from './syntax/parse.js';
import { Tree } from './syntax/tree.js';

const MAX_TURN_MS = 50;
const FRAGMENTS_TIME_MS = 20_000;
const MAX_LIBRARIES = 200;
const MAX_FLOWS = 200;
const MAX_ENDPOINTS = 2000;

export interface ScriptAnalysis {
  /** With every credential masked. Nothing else is read or quoted. */
  text: string;
  credentials: Credential[];
  libraries: Library[];
  endpoints: ScriptEndpoint[];
  flows: Flow[];
  /** Why endpoints, flows and versions may have been missed. */
  gap: string | undefined;
  /** Why it was not parsed whole, where all its pieces were then searched. */
  cause?: 'size' | 'syntax';
}

/** @param isCode False for data and licence files, which are only searched for credentials and banners. */
export async function analyse(
  original: string,
  isCode: boolean,
  signal: AbortSignal,
): Promise<ScriptAnalysis> {
  let turnStarted = 0;
  const pause = async (): Promise<void> => {
    await ownTurn(signal);
    turnStarted = performance.now();
  };

  await pause();
  const { masked: text, credentials } = maskCredentials(original);
  const libraries = findBanners(text);
  const analysis: ScriptAnalysis = { text, credentials, libraries, endpoints: [], flows: [], gap: undefined };
  if (!isCode) return analysis;

  await pause();
  const obstacle = search(text, 0, analysis);
  // Data is often served as a script, and a JSON object is no statement.
  if (obstacle === undefined || parseJson(original) !== undefined) return analysis;
  analysis.gap = `The script was searched only piece by piece, as ${obstacle.message}`;
  await pause();
  const deadline = performance.now() + FRAGMENTS_TIME_MS;
  for (const fragment of fragmentsOf(text)) {
    if (performance.now() > deadline) return { ...analysis, gap: `${analysis.gap}, and not to its end` };
    if (fragment) search(fragment.code, fragment.offset, analysis);
    if (performance.now() - turnStarted > MAX_TURN_MS) await pause();
  }
  return { ...analysis, cause: obstacle instanceof BrokenScript ? 'syntax' : 'size' };
}

/** Adds what the code's tree shows, or returns why it could not. It is synchronous, so one tree exists at a time. */
function search(code: string, offset: number, analysis: ScriptAnalysis): UnparsedError | undefined {
  const add = <Item>(list: Item[], found: Iterable<Item>, max: number, noun: string): void => {
    for (const item of found) {
      if (list.length >= max) {
        analysis.gap ??= `Only the first ${max} ${noun} were kept`;
        return;
      }
      list.push(item);
    }
  };
  try {
    const program = parseWhole(code);
    const tree = new Tree(program);
    add(analysis.libraries, findVersions(tree, offset), MAX_LIBRARIES, 'libraries');
    add(analysis.flows, findFlows(tree, offset), MAX_FLOWS, 'unsafe flows');
    add(analysis.endpoints, findEndpoints(tree), MAX_ENDPOINTS, 'endpoints');
    return undefined;
  } catch (error) {
    if (error instanceof RangeError) return new UnparsedError('it is nested too deeply');
    if (error instanceof UnparsedError) return error;
    throw error;
  }
}
