import { json } from 'node:stream/consumers';
import { type MockResponse, type Site, site } from './servers.js';

export const PROSE = {
  executive_summary: 'Customer records could be read by anyone. Fix the first item this week.',
  recommendations: [{ rank: 1, description: 'It opens the way to everything else.' }],
};

export function jsonResponse(body: unknown, status = 200, headers = {}): MockResponse {
  return { status, headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(body) };
}

function spelled(answer: unknown): string {
  return typeof answer === 'string' ? answer : JSON.stringify(answer);
}

/** As an OpenAI-compatible server answers. */
export function completion(answer: unknown = PROSE, finish_reason = 'stop'): MockResponse {
  return jsonResponse({ choices: [{ message: { content: spelled(answer), refusal: null }, finish_reason }] });
}

/** As Anthropic answers. */
export function message(answer: unknown = PROSE, stop_reason = 'end_turn'): MockResponse {
  const content = [
    { type: 'thinking', thinking: '{ not the answer }' },
    { type: 'text', text: spelled(answer) },
  ];
  return jsonResponse({ content, stop_reason });
}

/** Gives the responses in turn, and the last one from then on. With none, it never answers. */
export async function modelLab(...responses: MockResponse[]): Promise<Site & { bodies: any[] }> {
  const bodies: any[] = [];
  const lab = await site({
    '*': (_, request, response) => {
      void json(request).then((body) => {
        const mocked = responses[Math.min(bodies.push(body), responses.length) - 1];
        if (mocked === undefined) return;
        const {
          status = 200,
          headers = {},
          body: text,
        } = typeof mocked === 'string' ? { body: mocked } : mocked;
        response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(text);
      });
      return undefined;
    },
  });
  return Object.assign(lab, { bodies });
}
