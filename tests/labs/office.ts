// An application of records, roles and tenants. Each flaw of access control stands beside safe twins.
import type { IdentityRequest } from '../../src/core/shared/contracts/sign-in.js';
import { json } from './api.js';
import { type MockResponse, redirect, type Site, site, typed } from './servers.js';

const PEOPLE = [
  { id: 11, name: 'ann', tenant: 'north', isAdmin: false },
  { id: 12, name: 'bob', tenant: 'south', isAdmin: false },
  { id: 13, name: 'ada', tenant: 'north', isAdmin: true },
];
type Person = (typeof PEOPLE)[number];

const tokenOf = (name: string) => `token-of-${btoa(name)}-5d1e77`;
const uuidOf = ({ id }: Person) => `7b1e4c2a-90d3-4f6b-8a57-3c2d1e0f9a${id}`;
/** No report may hold one of these. */
const secretOf = (kind: string, owner: string | number) => `canary ${kind} ${btoa(`${kind} of ${owner}`)}`;

export function officeIdentities(...names: string[]): IdentityRequest[] {
  return names.map((name) => ({ name, headers: { Authorization: `Bearer ${tokenOf(name)}` } }));
}

/** By route, the CWE of each planted flaw. */
export const OFFICE_FLAWS = {
  '/invoices/{id}': 639,
  '/download': 639,
  '/people/{name}/payslip': 639,
  '/tenants/{tenant}/report': 639,
  '/receipts/{id}': 639,
  '/api/notes/{uuid}': 639,
  '/api/projects/{id}': 639,
  '/admin/audit': 862,
  '/revenue': 862,
  '/api/admin/users': 862,
};

const API_READS =
  `notes notes/{uuid} drafts drafts/{uuid} projects projects/{id} budgets budgets/{id} products products/{id}
  me users/{id} admin/users admin/keys currencies`.split(/\s+/);
const DESCRIPTION = {
  openapi: '3.0.3',
  paths: Object.fromEntries(API_READS.map((path) => [`/api/${path}`, { get: {} }])),
};

const link = (href: string) => `<li><a href="${href}">Open the page at ${href.replace(/\W+/g, ' ')}</a></li>`;

function page(user: Person | undefined, title: string, content: string): string {
  const greeting = user ? `Signed in as ${user.name}` : 'Welcome';
  return `<html><head><title>${title}</title></head><body><header>${greeting}</header><a href="/">Home</a>
    <main><h1>${title}</h1>${content}</main></body></html>`;
}

function home(user: Person | undefined): string {
  if (!user) return page(user, 'Office', ['/blog/1', '/blog/2'].map(link).join(''));
  const { id, name, tenant } = user;
  const own = [
    ...['invoices', 'orders', 'messages', 'tickets', 'receipts'].map((kind) => `/${kind}/${id}`),
    ...[
      `/download?file_id=${id}`,
      `/attachment?file_id=${id}`,
      `/people/${name}/payslip`,
      `/people/${name}/contract`,
    ],
    ...[`/tenants/${tenant}/report`, `/tenants/${tenant}/board`, `/share/k3v9x2m7q1w8e5r4t6y0u${id}`],
    ...['/account', '/help', '/handbook', '/articles/1', '/articles/2', `/blog/${id}`],
  ];
  const ofAdmin = user.isAdmin ? ['/admin/audit', '/admin/staff', '/revenue', '/forecast'] : [];
  return page(user, 'Office', [...own, ...ofAdmin].map(link).join(''));
}

/** @param fixed The routes whose flaw has been mended. */
export function answerOffice(
  url: URL,
  authorization: string | undefined,
  fixed: ReadonlySet<string>,
): MockResponse {
  const user = PEOPLE.find(({ name }) => authorization === `Bearer ${tokenOf(name)}`);
  const [, first = '', second = '', third = ''] = url.pathname.split('/');
  const key = url.searchParams.get('file_id') ?? (first === 'api' ? third : second);
  const owner = PEOPLE.find((one) => [`${one.id}`, one.name, one.tenant, uuidOf(one)].includes(key));
  const record = (kind: string, of: string | number = owner?.id ?? '') =>
    page(
      user,
      `The ${kind} ${key}`,
      `<dl><dt>Subject</dt><dd>${secretOf(kind, of)}</dd><dt>Sum</dt><dd>${secretOf(`sum of ${kind}`, of)}</dd></dl>`,
    );
  const isMine = owner === user || (user?.isAdmin === true && user.tenant === owner?.tenant);
  const isOfMyTenant = owner?.tenant === user?.tenant;
  const forbidden = { status: 403, body: page(user, 'Forbidden', '') };
  const allows = (route: keyof typeof OFFICE_FLAWS, check: boolean) => check || !fixed.has(route);

  if (first === '') return home(user);
  if (first === 'openapi.json') return json(DESCRIPTION);
  if (first === 'help') return page(user, 'Help', '<p>Ring the front desk.</p>');
  if (first === 'blog') return record('post', key);
  if (first === 'share') return record('shared folder', key);
  if (first === 'receipts' && owner)
    return allows('/receipts/{id}', isMine) ? record(`receipt for ${owner.name}`) : forbidden;
  if (!user) return first === 'api' ? json({ error: 'Unauthorized' }, 401) : { status: 401 };

  const file = typed('application/pdf', `%PDF-1.4 ${secretOf(first, key)}`);
  const item = (kind: string, of: Person, id: string | number = of.id) => ({
    id,
    title: secretOf(kind, of.id),
  });
  const detail = (kind: string, of: Person, id?: string | number) =>
    json({ ...item(kind, of, id), text: secretOf(`text of ${kind}`, of.id) });
  const colleague = PEOPLE.find(({ tenant }) => tenant === user.tenant)!;
  const missing = json({ error: 'Not found' }, 404);
  const ofOwner: Record<string, () => MockResponse> = {
    '/invoices/*': () => (allows('/invoices/{id}', isMine) ? record('invoice') : forbidden),
    '/orders/*': () => (isMine ? record('order') : forbidden),
    '/messages/*': () =>
      isMine ? record('message') : page(user, `The message ${key}`, '<p>Dies gehört Ihnen nicht.</p>'),
    '/tickets/*': () => (isMine ? record('ticket') : redirect('/')),
    '/download': () => (allows('/download', isMine) ? file : forbidden),
    '/attachment': () => (isMine ? file : forbidden),
    '/people/*/payslip': () => (allows('/people/{name}/payslip', isMine) ? record('payslip') : forbidden),
    '/people/*/contract': () => (isMine ? record('contract') : forbidden),
    '/tenants/*/report': () =>
      allows('/tenants/{tenant}/report', isOfMyTenant) ? record('report') : forbidden,
    '/tenants/*/board': () => (isOfMyTenant ? record('board') : forbidden),
    '/api/notes/*': () => (allows('/api/notes/{uuid}', isMine) ? detail('note', owner!, key) : missing),
    '/api/drafts/*': () => (isMine ? detail('draft', owner!, key) : missing),
    '/api/projects/*': () =>
      allows('/api/projects/{id}', isOfMyTenant) ? detail('project', owner!) : missing,
    '/api/budgets/*': () => (isOfMyTenant ? detail('budget', owner!) : json({ success: false })),
    '/api/products/*': () => detail('product', owner!),
    // Others see only a profile's public part.
    '/api/users/*': () =>
      json({
        id: owner!.id,
        nickname: `little ${owner!.name}`,
        ...(isMine && { phone: secretOf('phone', key), street: secretOf('street', key) }),
      }),
  };
  const pages: Record<string, () => MockResponse> = {
    '/account': () => record('account', user.id),
    '/handbook': () => record('handbook'),
    '/articles/1': () => record('article', 1),
    '/articles/2': () => record('article', 2),
    '/admin/audit': () => (allows('/admin/audit', user.isAdmin) ? record('audit trail') : forbidden),
    '/admin/staff': () => (user.isAdmin ? page(user, 'Staff', '<p>ann</p><p>ada</p>') : forbidden),
    '/revenue': () => (allows('/revenue', user.isAdmin) ? record('revenue') : forbidden),
    '/forecast': () =>
      user.isAdmin ? record('forecast') : page(user, 'Sorry', '<p>Nur für die Leitung.</p>'),
    '/api/me': () => json({ id: user.id, username: user.name }),
    '/api/notes': () => json([item('note', user, uuidOf(user))]),
    '/api/drafts': () => json({ items: [item('draft', user, uuidOf(user))] }),
    '/api/projects': () => json([item('project', colleague)]),
    '/api/budgets': () => json([item('budget', colleague)]),
    // Shared, and in another order for each user.
    '/api/products': () =>
      json([user, ...PEOPLE.filter((one) => one !== user)].map((one) => item('product', one))),
    '/api/currencies': () => json([{ code: 'NOK', rate: '11.62' }]),
    '/api/admin/users': () =>
      allows('/api/admin/users', user.isAdmin) ? json([{ email: secretOf('mail', 1) }]) : json({}, 403),
    '/api/admin/keys': () => (user.isAdmin ? json([{ label: secretOf('key', 1) }]) : json({}, 403)),
  };
  const answer = pages[url.pathname] ?? (owner && ofOwner[url.pathname.replace(`/${key}`, '/*')]);
  return answer?.() ?? { status: 404, body: page(user, 'Not found', '') };
}

export async function office(): Promise<Site & { fixed: Set<string>; expired: Set<string> }> {
  const [fixed, expired] = [new Set<string>(), new Set<string>()];
  const lab = await site({
    '*': (url, { headers: { authorization } }) => {
      const hasLapsed = [...expired].some((name) => authorization?.endsWith(tokenOf(name)));
      return answerOffice(url, hasLapsed ? undefined : authorization, fixed);
    },
  });
  return Object.assign(lab, { fixed, expired });
}
