import { headerValues, mediaTypeOf } from '../../platform/net/http-message.js';
import type { ScheduledUnit } from '../engine/recorder.js';
import { scriptTask } from '../steps/js-scan/script-task.js';
import { sideFileTask } from '../steps/js-scan/side-file-task.js';
import { passwordOverHttp } from '../steps/web-crawl/checks/password-over-http.js';
import { storedXss } from '../steps/xss-scan/checks/stored-xss.js';
import { domXssTask } from '../steps/xss-scan/dom-task.js';
import { NOT_SHOWN } from '../steps/xss-scan/stored-tasks.js';
import type { EarlierFinding, Witness } from './earlier-finding.js';
import type { Testimony } from './retest-unit.js';
import type { SameApplication } from './same-application.js';
import type { Watched, WatchedHttp } from './watched-http.js';

const SCRIPT_PATH = /\.[cm]?js$/;

/** Why a unit that ran to its end and showed nothing may yet not show that a flaw is gone. */
export class Caveats {
  private readonly seen: readonly Watched[];
  private ownerServed: Promise<boolean> | undefined;

  constructor(
    private readonly job: ScheduledUnit & { witness: Witness },
    private readonly http: WatchedHttp,
    private readonly application: SameApplication,
  ) {
    this.seen = http.seen;
  }

  /** @param wasSought The scan has looked everywhere else, and would have met a flaw that has only moved. */
  async weigh(testimony: Testimony, finding: EarlierFinding, wasSought: boolean): Promise<Testimony> {
    const { evidence, way } = testimony;
    const isRenamedScript =
      this.job.task.id === scriptTask.id && this.seen[0]?.code === 'served' && !isScript(this.seen[0]);
    if (way === undefined || (way === 'barred' && !isRenamedScript)) return testimony;

    const script = this.job.task.id === domXssTask.id ? this.failedScript() : undefined;
    if (script)
      return { isClear: false, reason: `The page's script ${script.pathname} did not load`, evidence };

    const lapse = await this.lapseIn(testimony, finding);
    if (lapse === undefined) return testimony;
    // To have looked everywhere counts only on the same site.
    const [first] = this.seen;
    const isSameSite =
      wasSought &&
      first &&
      (await this.application.isSiteUnchanged(first.response.url).catch(() => false)) !== false;
    return isSameSite
      ? { isClear: true, reason: `${lapse}, and the scan met the flaw nowhere else on this origin`, evidence }
      : {
          isClear: false,
          way: 'withdrawn',
          reason: `${lapse}, so the flaw may only have moved. A complete scan can tell`,
          evidence,
        };
  }

  /** Says so if the check no longer found its subject at the place. */
  private async lapseIn(
    { isClear, way, reason }: Testimony,
    finding: EarlierFinding,
  ): Promise<string | undefined> {
    const { task } = this.job;
    const [first] = this.seen;
    if (!first) return undefined;

    // Every build gives its bundles new names.
    if (task.id === scriptTask.id) {
      const isSiteUp = way !== 'withdrawn' || first.code === 'refused';
      const wasRead = isScript(first) || (way === 'open' && isClear);
      return isSiteUp && !wasRead ? 'The script is no longer served under that name' : undefined;
    }
    if (!isClear) return reason === NOT_SHOWN ? reason : undefined;
    if (task.id === sideFileTask.id)
      return (await this.isOwnerServed()) ? undefined : 'Its script is no longer served under that name';

    if (way === 'ended') {
      if (first.code === 'moved') return finding.check === passwordOverHttp.id ? undefined : reason;
      const mayMove = finding.isOfOrigin || finding.check === storedXss.id;
      return mayMove && !task.isExposure?.(finding.check) ? reason : undefined;
    }
    if (finding.check.startsWith('cookie-') && isCookieWithheld(first, finding.parameter ?? ''))
      return 'The signed-in session was not given the cookie again';

    const refusal = this.refusalOfEveryValue();
    if (refusal !== undefined) return `Even ordinary values are now answered with ${refusal}`;

    const needsPage = (finding.isOfOrigin && !finding.showedOnRedirect) || task.id === domXssTask.id;
    return needsPage && this.seen.every(({ code }) => code === 'redirect') ? 'It now redirects' : undefined;
  }

  /** The status, if the application found fault with the whole request, so that no probe reached its input. */
  private refusalOfEveryValue(): number | undefined {
    const { input, witness } = this.job;
    if (
      witness.errorStatus !== null ||
      typeof input !== 'object' ||
      input === null ||
      !['operation', 'input', 'formOn'].some((key) => key in input)
    )
      return undefined;
    const direct = this.seen.filter(({ isLanding }) => !isLanding).map(({ response }) => response);
    const writes = direct.filter(({ request }) => request.body !== undefined);
    const tries = writes.length > 0 ? writes : direct;
    return tries.every(({ status }) => status >= 400) ? tries[0]?.status : undefined;
  }

  private failedScript(): URL | undefined {
    const failed = this.seen.filter(({ is }) => is === 'outage' || is === 'filter' || is === 'sign-in-wall');
    return [...this.http.unanswered, ...failed.map(({ response }) => response.url)].find(({ pathname }) =>
      SCRIPT_PATH.test(pathname),
    );
  }

  private isOwnerServed(): Promise<boolean> {
    const { script } = sideFileTask.input.parse(this.job.input);
    this.ownerServed ??= this.http.control(new URL(script)).then(isScript, () => false);
    return this.ownerServed;
  }
}

function isScript({ code, response }: Watched): boolean {
  return code === 'served' && response.status < 300 && mediaTypeOf(response) !== 'text/html';
}

/** A site does not set a cookie that its visitor has already. `*` stands for the varying part of the name. */
function isCookieWithheld({ response }: Watched, name: string): boolean {
  const start = `${name}=`.replace(/\*.*/s, '');
  const hasCookies = response.userHeaders.some((header) => header.toLowerCase() === 'cookie');
  return hasCookies && !headerValues(response, 'set-cookie').some((line) => line.startsWith(start));
}
