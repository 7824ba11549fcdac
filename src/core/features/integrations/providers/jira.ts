import * as z from 'zod';
import { ExternalError } from '../../../platform/external/errors.js';
import { MINUTE_MS } from '../../../shared/catalogue/units.js';
import { listSome } from '../../../shared/support/text.js';
import type { Call, DestinationClient } from './client.js';
import type { IssueState } from './tracker.js';
import { type Block, MAX_PAGES, type TrackedIssue, type Tracker } from './tracker.js';

/** Every workflow sorts its own statuses into `new`, `indeterminate` and `done`. */
const statusSchema = z.object({ statusCategory: z.object({ key: z.string() }) });
const keySchema = z.string().regex(/^\w+-\d+$/);
const issueSchema = z.object({
  key: keySchema,
  fields: z.object({ status: statusSchema, description: z.string().nullish() }),
});
const pageSchema = z.object({
  issues: z.array(issueSchema),
  nextPageToken: z.string().nullish(),
  total: z.int().optional(),
});
const projectSchema = z.object({ issueTypes: z.array(z.object({ name: z.string() })) });
const transitionsSchema = z.object({ transitions: z.array(z.object({ id: z.string(), to: statusSchema })) });

/** Version 2 of the API, which Cloud and Data Center both have. */
export const jira: Tracker = {
  async check(client) {
    const path = `project/${client.setting('project_key')}`;
    const names = (await read(client, projectSchema, { path })).issueTypes.map(({ name }) => name);
    const type = client.setting('issue_type');
    if (!names.includes(type))
      throw new ExternalError(`The project has no issue type "${type}". It has ${listSome(names, 10)}.`);
  },

  async create(client, summary, blocks) {
    const fields = {
      project: { key: client.setting('project_key') },
      issuetype: { name: client.setting('issue_type') },
      summary,
      description: wikiOf(blocks),
    };
    const { key } = await read(client, z.object({ key: keySchema }), { path: 'issue', json: { fields } });
    return issueOf(client, key);
  },

  async *changedSince(client, since) {
    // A date would be read in the time zone of the account.
    const minutes = Math.max(1, Math.ceil((Date.now() - since.getTime()) / MINUTE_MS));
    const jql = `project = "${client.setting('project_key')}" AND updated >= -${minutes}m ORDER BY key`;
    const query = new URLSearchParams({ jql, fields: 'status,description', maxResults: '100' });
    for (let page = 1, count = 0; page <= MAX_PAGES; page++) {
      // Cloud has removed the search by offset.
      const path = `${isCloud(client) ? 'search/jql' : 'search'}?${query}`;
      const { issues, nextPageToken, total = 0 } = await read(client, pageSchema, { path });
      yield issues.map((issue) => stateOf(client, issue));
      count += issues.length;
      if (nextPageToken) query.set('nextPageToken', nextPageToken);
      else if (issues.length > 0 && count < total) query.set('startAt', `${count}`);
      else return;
    }
    throw new ExternalError(`More than ${MAX_PAGES} pages of issues have changed.`);
  },

  issue: async (client, key) =>
    stateOf(client, await read(client, issueSchema, { path: `issue/${key}?fields=status,description` })),

  async comment(client, key, blocks) {
    await read(client, z.object({ id: z.string() }), {
      path: `issue/${key}/comment`,
      json: { body: wikiOf(blocks) },
    });
  },

  async reopen(client, key) {
    if (!(await jira.issue(client, key)).isClosed) return true;
    const path = `issue/${key}/transitions`;
    const { transitions } = await read(client, transitionsSchema, { path });
    const way =
      transitions.find(({ to }) => to.statusCategory.key === 'new') ??
      transitions.find(({ to }) => !isDone(to));
    if (way)
      await client.request(
        client.setting('site_url'),
        callOf(client, { path, json: { transition: { id: way.id } } }),
      );
    return way !== undefined;
  },
};

/** Cloud's tokens go with an address. Data Center's go alone. */
function isCloud(client: DestinationClient): boolean {
  return client.setting('account') !== '';
}

function callOf(client: DestinationClient, call: Call): Call {
  const token = client.setting('token');
  const basic = Buffer.from(`${client.setting('account')}:${token}`).toString('base64');
  const authorization = isCloud(client) ? `Basic ${basic}` : `Bearer ${token}`;
  return { ...call, path: `rest/api/2/${call.path}`, credentials: { authorization } };
}

function read<Value>(client: DestinationClient, schema: z.ZodType<Value>, call: Call): Promise<Value> {
  return client.read(schema, client.setting('site_url'), callOf(client, call));
}

function issueOf(client: DestinationClient, key: string): TrackedIssue {
  return { key, url: `${client.setting('site_url').replace(/\/+$/, '')}/browse/${key}` };
}

function stateOf(client: DestinationClient, { key, fields }: z.infer<typeof issueSchema>): IssueState {
  return { ...issueOf(client, key), isClosed: isDone(fields.status), text: fields.description ?? '' };
}

function isDone({ statusCategory }: z.infer<typeof statusSchema>): boolean {
  return statusCategory.key === 'done';
}

/** Two backslashes are a line break, so one can only be written as an entity. */
function escaped(text: string): string {
  return text
    .replace(/[\\&{}[\]*_+^~|!#?-]/g, (mark) =>
      '\\&'.includes(mark) ? `&#${mark.charCodeAt(0)};` : `\\${mark}`,
    )
    .replace(/^(\s*(?:h\d|bq))\./gim, '$1&#46;');
}

const WIKI: Record<Block['kind'], (text: string) => string> = {
  heading: (text) => `h3. ${escaped(text)}`,
  prose: escaped,
  // Nothing can be escaped inside such a block, so what would end it is parted by a space.
  code: (text) => `{noformat}\n${text.replace(/\{(?=noformat)/gi, '{ ')}\n{noformat}`,
  link: (url) => `[${url}]`,
};

function wikiOf(blocks: readonly Block[]): string {
  return blocks.map(({ kind, text }) => WIKI[kind](text)).join('\n\n');
}
