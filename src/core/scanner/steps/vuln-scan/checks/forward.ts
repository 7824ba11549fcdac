import type { InputCheck } from '../../../web/probing/probe.js';
import { proveFile, WEB_XML } from './known-files.js';
import { pathTraversal, seemsAFile, servletPathsFor } from './path-traversal.js';

export const unvalidatedForward: InputCheck = {
  id: 'unvalidated-forward',
  title: 'Unvalidated forward',
  description:
    'This input chooses where the server forwards the request, so an attacker reaches what is under WEB-INF, and pages whose access rules go by their URL.',
  severity: 'high',
  cwe: [552],
  isFixedByRefusal: true,
  impliedBy: pathTraversal.id,
  suits: seemsAFile,
  triesRejectingInput: () => true,
  remediation: 'Map the input to a fixed list of pages, and forward to the page from that list.',
  topics: ['application'],
  fix: {
    action: 'Forward only to known pages',
    advice: {
      java: 'give getRequestDispatcher(), <jsp:forward> and <jsp:include> a value from a fixed Map, never one built from input.',
      spring: 'never build a view name from input, since it may start with forward:.',
    },
  },

  async run(input, probe) {
    for (const spell of await servletPathsFor(input, probe)) {
      // A dispatcher reads what follows as a query, an added extension included. A file's name has none.
      const proof = await proveFile(WEB_XML, (path) => `${spell(path)}?`, probe);
      if (proof) return probe.found(proof);
    }
    return undefined;
  },
};
