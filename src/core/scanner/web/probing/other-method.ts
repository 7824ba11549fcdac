import { NetError } from '../../../platform/net/errors.js';
import { replacingParameter } from '../../../platform/net/query.js';
import { LIMITS } from '../../../shared/catalogue/limits.js';
import { haveSameFrame, isExactly } from '../classifier/compare.js';
import { profileOf } from '../classifier/profile.js';
import { pageOf } from '../pages/page.js';
import { type InsertionPoint, markerOfRead } from '../requests/insertion-points.js';
import { requestOf } from '../requests/request-of.js';
import { fieldsOf } from '../requests/request-template.js';
import { siteMapOf } from '../site-map/site-map.js';
import { Probe, type ProbeResponse } from './probe.js';
import { SharedResponses } from './shared-responses.js';

const ECHO_LENGTH = 20;

/**
 * The same input, sent by GET in place of POST or the other way round, if the application takes it so too and then
 * treats an odd value differently. A filter often covers one method alone.
 */
export async function inOtherMethod(
  input: InsertionPoint,
  probe: Probe,
): Promise<InsertionPoint | undefined> {
  const { unit } = probe;
  const twin = input.isInOtherMethod || input.within ? undefined : twinOf(input);
  const url = new URL(input.operation.url);
  if (!twin || siteMapOf(url, unit).isLargeApplication) return undefined;
  const request = requestOf(twin.operation);
  if (request.url.href.length > LIMITS.urlLength || unit.http.classify(request).withheld) return undefined;

  const { response: ordinary } = await probe.baseline();
  if (ordinary.status >= 400 || profileOf(ordinary).format !== 'html') return undefined;
  // A POST to where a form is sent would be that form, with its fields left blank.
  const isFormsOwn = pageOf(ordinary, unit).forms.some(
    ({ method, action }) => method === 'POST' && action.pathname === url.pathname,
  );
  if (twin.operation.method === 'POST' && isFormsOwn) return undefined;

  const other = new Probe(twin, unit);
  const marker = markerOfRead(input);
  const odd = `${input.value}${marker}'"<`;
  const echoIn = ({ text }: ProbeResponse): string => text.split(marker)[1]?.slice(0, ECHO_LENGTH) ?? '';
  try {
    const isTaken = async (): Promise<boolean> =>
      haveSameFrame(profileOf((await other.baseline()).response), profileOf(ordinary));
    if (!(await SharedResponses.of(unit).verdict(`${other.requestKey} is taken`, isTaken))) return undefined;
    const theirs = await other.send(odd);
    if (!theirs.text.includes(marker) && isExactly(theirs.response, (await other.baseline()).response, odd))
      return undefined;
    const ours = await probe.send(odd);
    return echoIn(theirs) === echoIn(ours) && isExactly(theirs.response, ours.response, odd)
      ? undefined
      : twin;
  } catch (error) {
    if (error instanceof NetError) return undefined;
    throw error;
  }
}

function twinOf({
  operation: template,
  in: where,
  name,
  at,
  value,
}: InsertionPoint): InsertionPoint | undefined {
  const point = { in: 'field' as const, name, value, isInOtherMethod: true };
  if (where === 'query' && template.method === 'GET' && !template.body) {
    const url = replacingParameter(new URL(template.url), name);
    const body = { type: 'form' as const, fields: [{ name, value, type: 'text' }] };
    // No page shows that this POST only reads.
    const hazard = template.hazard ?? 'post';
    return {
      ...point,
      at: [0],
      operation: { ...template, method: 'POST', url: url.href, body, hazard, purpose: undefined },
    };
  }
  // Servers log their URLs, which must not hold a password.
  const isPlainForm =
    template.body?.type === 'form' && !fieldsOf(template).some(({ type }) => type === 'password');
  return where === 'field' && template.method === 'POST' && isPlainForm
    ? { ...point, at, operation: { ...template, method: 'GET' } }
    : undefined;
}
