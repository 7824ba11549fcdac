import type { HttpRequest, HttpResponse } from '../../../../platform/net/http-message.js';
import { isStaticFile } from '../../../../platform/net/writes/url-signs.js';
import type { Unit } from '../../../engine/step.js';
import { noteAddressUse } from '../../../web/browser/address-use.js';
import { isShellResponse } from '../../../web/browser/rendered-pages.js';
import { type TabClient, timelessKeyOf } from '../../../web/browser/tab.js';
import { Frontier } from '../../../web/crawl/frontier.js';
import { visitOf } from '../../../web/crawl/visit.js';
import { type PageForm, pageOf } from '../../../web/pages/page.js';
import { resolveUrl } from '../../../web/pages/resolve-url.js';
import { fetchTask } from '../fetch-task.js';
import { noteRendered } from '../origin-task.js';
import { Effects } from './effects.js';
import { PAGE_SCRIPT } from './page-script.js';
import { type Click, recordAddress, recordRequest } from './requests.js';
import {
  type Control,
  clearTyped,
  expectTimers,
  formOf,
  goBackTo,
  look,
  operate,
  type Screen,
  saveStorage,
  scrollOn,
} from './screen.js';
import { viewOf } from './views.js';

const HTML = { 'content-type': 'text/html; charset=utf-8' };

/** A page in a tab. All that it shows and asks for goes to the crawl. */
export class RenderedPage {
  /** As it was when last looked at. */
  screen: Screen;
  /** Of the last click, or of the load. */
  effects: Effects;
  /** Its scripts show the way, so its links may lead to views that only they can open. */
  isShell = false;
  private response: HttpResponse | undefined;
  private loaded: readonly HttpResponse[] = [];
  private click: Click | undefined;
  private isReopening = false;
  private restoreStorage: (() => Promise<unknown>) | undefined;
  /** What it has asked for by itself. It may ask again at any time. */
  private readonly ownRequests = new Set<string>();
  /** The links, forms and addresses that it has shown. */
  private readonly shown = new Set<string>();

  constructor(
    readonly url: string,
    private readonly depth: number,
    private readonly client: TabClient,
    private readonly unit: Unit,
  ) {
    this.screen = { url, documents: [], controls: [], hasLayer: false };
    this.effects = new Effects(unit.notes);
    this.shown.add(url.replace(/#.*/s, ''));
  }

  onRequest(request: HttpRequest, kind: string, loadsWithPage: boolean): void {
    if (this.isReopening) return;
    const { url, depth, click, loaded, effects } = this;
    const address = this.client.tab.url;
    const isReload = kind === 'document' && request.url.href === address.replace(/#.*/s, '');
    effects.kinds.add(isReload ? 'reload' : kind);
    if (isReload) return;
    recordRequest(request, kind, { url, depth, loadsWithPage, click, address, loaded }, this.unit);

    const key = timelessKeyOf(request);
    if (this.ownRequests.has(key) || isStaticFile(request.url)) return;
    if (!click) this.ownRequests.add(key);
    const isSent = kind !== 'document' && (loadsWithPage || !this.unit.http.classify(request).write);
    effects.addRequest(request, isSent);
  }

  async open(): Promise<void> {
    if (!this.response) await this.client.tab.runBeforeEachPage(PAGE_SCRIPT);
    this.click = undefined;
    const { response, code } = await this.client.open(this.url);
    [this.response, this.loaded, this.isShell] = [response, code, isShellResponse(response)];
    noteAddressUse(this.url, code, this.unit.notes);
    await this.look(true);
  }

  /** From now on `reopen` also undoes what clicks have stored, such as a choice or a sign-out. */
  async markStart(): Promise<void> {
    this.restoreStorage = await saveStorage(this.client.tab);
  }

  async reopen(): Promise<void> {
    this.click = undefined;
    this.isReopening = true;
    await this.restoreStorage?.();
    await this.client.reopen();
    this.isReopening = false;
    await this.look(true);
  }

  async operate(control: Control): Promise<void> {
    const { tab } = this.client;
    const from = this.screen.url;
    this.effects = new Effects(this.unit.notes);
    this.click = { control, form: control.isInForm ? await formOf(tab, control) : '', from };
    await operate(tab, control, this.unit.plan.submitsForms);
    await tab.settle();
    // A view that has just been fetched, and a search box, wait a while before they ask for their data.
    if (this.effects.kinds.has('script') || tab.url !== from || control.kind === 'fields')
      await tab.settle('patient');
    await this.look(control.isInBanner);
  }

  /** Says whether anything moved. */
  async scroll(): Promise<boolean> {
    if (!(await scrollOn(this.client.tab))) return false;
    await this.settle();
    return true;
  }

  /** A word in a search box would empty the lists that are yet to be explored. */
  async clearTyped(): Promise<void> {
    if (!(await clearTyped(this.client.tab))) return;
    await this.client.tab.settle('patient');
    await this.look();
  }

  async closeLayer(): Promise<void> {
    await this.client.tab.pressKey('Escape');
    await this.settle();
  }

  /** Says whether the page's history held the address. */
  async goBackTo(url: string): Promise<boolean> {
    if (!(await goBackTo(this.client.tab, url))) return false;
    this.client.tab.noteTraffic();
    await this.settle();
    return true;
  }

  /** For a page that has not shown anything yet. */
  async wait(): Promise<void> {
    await expectTimers(this.client.tab);
    await this.client.tab.settle('patient');
    await this.look(true);
  }

  private async settle(): Promise<void> {
    await this.client.tab.settle();
    await this.look();
  }

  private async look(seeksBanner = false): Promise<void> {
    const mayFill = this.unit.plan.submitsForms;
    this.screen = await look(this.client.tab, { mayFill, followsLinks: this.isShell, seeksBanner });
    this.noteAddress(this.screen.url);
    for (const { url, html } of this.screen.documents) this.read(url, html);
  }

  /** The crawl does not request such an address: the view may do as it loads what a click was not allowed to. */
  private noteAddress(address: string): void {
    const { unit } = this;
    const url = resolveUrl(address, new URL(this.url));
    if (url?.origin !== new URL(this.url).origin || !this.isNew(address)) return;
    if (this.isNew(url.href) || url.href === address) recordAddress(url, this.url, unit);
    if (!/#./.test(address) && !(this.isShell && url.search !== '')) return;
    noteAddressUse(address, this.loaded, unit.notes);
    unit.share({ kind: 'route', data: address });
  }

  private read(address: string, html: string): void {
    const { response, unit, depth } = this;
    const url = resolveUrl(address, new URL(this.url));
    if (!response || url?.origin !== response.url.origin) return;
    const page = pageOf({ ...response, url, headers: HTML, body: Buffer.from(html) }, unit);
    noteRendered(response, page, unit);
    // In an application, a form without an address of its own is sent by a script.
    const isNative = ({ method, action }: PageForm): boolean => method !== 'GET' || action.href !== url.href;
    if (this.isShell) page.forms.splice(0, Infinity, ...page.forms.filter(isNative));
    const news = [
      ...page.links.map(({ url, use, scripted }) => ({ url, how: `${use} ${scripted?.method}` })),
      ...page.forms.map(({ method, action, fields }) => ({
        url: action,
        how: `${method} ${fields.map(({ name }) => name)}`,
      })),
    ].filter((one) => this.isNew(`${one.how} ${one.url.href}`));
    for (const { how, url: next } of news) {
      const mayBeNews = this.click !== undefined && how.startsWith('link') && next.origin === url.origin;
      this.effects.addShown(`${how} ${next.href === url.href ? '' : viewOf(next.href)}`, mayBeNews);
    }
    if (news.length === 0) return;
    new Frontier(page, visitOf(url.href, 'found', { depth }), unit, (next) =>
      unit.enqueue(fetchTask, next),
    ).followAll();
  }

  private isNew(what: string): boolean {
    return this.shown.size < this.shown.add(what).size;
  }
}
