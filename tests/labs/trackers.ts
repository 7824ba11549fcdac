import { setTimeout } from 'node:timers/promises';
import { type Asked, service } from './siems.js';

// Mocks of GitHub's and Jira's issue APIs. The manual's page on external services names the sources.

export interface Issue {
  title: string;
  text: string;
  isClosed: boolean;
  comments: string[];
}

export interface TrackerLab {
  provider: 'github' | 'jira';
  settings: Record<string, string>;
  issues: Issue[];
  /** Set it to have the next issue made, and its response lost. */
  losesResponse?: boolean;
  isPublic?: boolean;
}

const TOKEN = 'tracker-lab-token';
/** Small, so that every test pages. */
const PAGE = 2;

function create(lab: TrackerLab, title: string, text: string, response: object): [number, unknown] {
  lab.issues.push({ title, text, isClosed: false, comments: [] });
  const isLost = lab.losesResponse;
  lab.losesResponse = false;
  return isLost ? [502, 'Bad gateway'] : [201, response];
}

export async function githubLab({ site = 'github.test', delayMs = 0 } = {}): Promise<TrackerLab> {
  const shown = (at: number) => ({
    number: at + 1,
    html_url: `https://${site}/example/shop/issues/${at + 1}`,
    state: lab.issues[at]?.isClosed ? 'closed' : 'open',
    body: lab.issues[at]?.text ?? null,
  });
  const { origin } = await service(async ({ method, path, query, headers, body }: Asked) => {
    await setTimeout(delayMs);
    if (headers.authorization !== `Bearer ${TOKEN}`) return [401, { message: 'Bad credentials' }];
    const [, rest, number, comments] =
      /^\/repos\/example\/shop(\/issues(?:\/(\d+)(\/comments)?)?)?$/.exec(path) ?? [];
    const [json, at] = [JSON.parse(body || '{}'), Number(number) - 1];
    if (path === '/repos/example/shop') return [200, { private: !lab.isPublic, has_issues: true }];
    if (rest === '/issues' && method === 'POST')
      return json.body.length > 65_536 || json.title.length > 256
        ? [422, { message: 'Validation Failed' }]
        : create(lab, json.title, json.body, shown(lab.issues.length));
    if (rest === '/issues') {
      const all = lab.issues
        .map((_, index) => shown(index))
        .filter(({ state }) => state === 'open' || query.get('state') === 'all');
      const from = PAGE * (Number(query.get('page') ?? 1) - 1);
      return [200, all.slice(from, from + PAGE)];
    }
    const issue = lab.issues[at];
    if (!issue) return [404, { message: 'Not Found' }];
    if (comments) return [201, { id: issue.comments.push(json.body) }];
    if (method === 'PATCH') issue.isClosed = json.state === 'closed';
    return [200, shown(at)];
  });
  const lab: TrackerLab = {
    provider: 'github',
    settings: { repository: 'example/shop', token: TOKEN, api_url: origin },
    issues: [],
  };
  return lab;
}

/** Its statuses have names in another language, and its transitions ids of their own. */
export async function jiraLab(edition: 'Cloud' | 'Data Center'): Promise<TrackerLab> {
  const isCloud = edition === 'Cloud';
  const account = 'scanner@example.test';
  const status = (key: string) => ({ name: key === 'done' ? 'Erledigt' : 'Offen', statusCategory: { key } });
  const shown = (at: number) => ({
    key: `SEC-${at + 1}`,
    fields: { status: status(lab.issues[at]?.isClosed ? 'done' : 'new'), description: lab.issues[at]?.text },
  });
  const { origin } = await service(({ method, path, query, headers, body }: Asked) => {
    if (headers.authorization !== (isCloud ? `Basic ${btoa(`${account}:${TOKEN}`)}` : `Bearer ${TOKEN}`))
      return [401];
    const [rest, json] = [path.replace('/rest/api/2/', ''), JSON.parse(body || '{}')];
    if (rest === 'project/SEC') return [200, { issueTypes: [{ name: 'Bug' }, { name: 'Task' }] }];
    if (rest === 'issue') {
      const { summary, description } = json.fields;
      return summary.length > 255 || summary.includes('\n') || description.length > 32_767
        ? [400, { errorMessages: [], errors: { summary: 'It is too long.' } }]
        : create(lab, summary, description, { id: '10000', key: shown(lab.issues.length).key });
    }
    if (rest === 'search' && isCloud) return [410, { errorMessages: ['This API has been removed.'] }];
    if (rest === (isCloud ? 'search/jql' : 'search')) {
      const [from, total] = [
        Number(query.get(isCloud ? 'nextPageToken' : 'startAt') ?? 0),
        lab.issues.length,
      ];
      const issues = lab.issues.map((_, at) => shown(at)).slice(from, from + PAGE);
      const next = from + PAGE < total ? { nextPageToken: `${from + PAGE}` } : {};
      return [200, { issues, ...(isCloud ? next : { total }) }];
    }
    const [, number, part] = /^issue\/SEC-(\d+)(?:\/(\w+))?$/.exec(rest) ?? [];
    const issue = lab.issues[Number(number) - 1];
    if (!issue) return [404, { errorMessages: ['There is no such issue.'] }];
    if (part === 'comment') return [201, { id: `${issue.comments.push(json.body)}` }];
    if (part !== 'transitions') return [200, shown(Number(number) - 1)];
    if (method === 'GET')
      return [
        200,
        {
          transitions: [
            { id: '41', to: status('done') },
            { id: '7', to: status('new') },
          ],
        },
      ];
    issue.isClosed = json.transition.id !== '7';
    return [204, ''];
  });
  const lab: TrackerLab = {
    provider: 'jira',
    settings: { site_url: origin, project_key: 'SEC', token: TOKEN, ...(isCloud && { account }) },
    issues: [],
  };
  return lab;
}
