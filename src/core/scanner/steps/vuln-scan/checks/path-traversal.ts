import { newMarker } from '../../../web/pages/marker.js';
import type { InputCheck } from '../../../web/probing/probe.js';
import type { InsertionPoint } from '../../../web/requests/insertion-points.js';

const DEPTH = 12;
const NAMES_A_FILE = /file|path|page|doc|dir|folder|template|include|lang|img|image|view|load|name|src/i;

/** Files that every system has, and that hold nothing secret in the line that proves them. */
const UNIX = { path: 'etc/passwd', proof: /root:[^:\s]{0,20}:0:0:/ };
const WINDOWS = { path: 'windows/win.ini', proof: /; for 16-bit app support|\[mci extensions\]/i };

interface Traversal {
  file: typeof UNIX;
  to(path: string): string;
}

export const pathTraversal: InputCheck = {
  id: 'path-traversal',
  title: 'Path traversal',
  description:
    "This input names a file, and can leave its folder, so an attacker can read the server's files.",
  severity: 'high',
  cwe: [22],
  isFixedByRefusal: true,
  suits: seemsAFile,
  // The ordinary value may name a file that does not exist.
  triesFailingRequest: (input) => input.in !== 'path' && !/^\d*$/.test(input.value) && seemsAFile(input),
  triesRejectingInput: seemsAFile,
  remediation:
    'Map the input to a fixed list of files, or resolve the path and refuse it unless it lies in the folder meant.',
  topics: ['application'],
  fix: {
    action: 'Confine file names to their folder',
    advice: {
      express: 'use res.sendFile(name, { root: folder }), which refuses paths that leave the folder.',
      node: 'take path.resolve(folder, name), and refuse it unless it starts with folder + path.sep.',
      php: 'take realpath(), and refuse it unless it starts with the folder and a slash. Never include a path from input.',
      flask: 'use send_from_directory(folder, name).',
      python: 'take (folder / name).resolve(), and refuse it unless is_relative_to(folder).',
      java: 'take folder.resolve(name).normalize(), and refuse it unless startsWith(folder).',
      aspnet:
        'take Path.GetFullPath(Path.Combine(folder, name)), and refuse it unless it starts with the folder and a separator.',
      ruby: 'take File.expand_path(name, folder), and refuse it unless it starts with the folder and a slash.',
      go: 'open the file through os.OpenRoot(folder), or refuse the name unless filepath.IsLocal(name).',
    },
  },
  imported: { title: [/^(?:file )?(?:path|directory) traversal\b/i], rank: 11, cwe: [22, 23] },

  async run(input, probe) {
    for (const { file, to } of traversalsFor(input).slice(
      0,
      probe.isRejecting && input.in === 'path' ? 1 : undefined,
    )) {
      const probed = await probe.send(to(file.path));
      const [line] = file.proof.exec(probed.text) ?? [];
      if (line === undefined) continue;
      const control = await probe.send(to(newMarker()));
      const repeat = await probe.send(to(file.path));
      if (file.proof.test(control.text) || !file.proof.test(repeat.text)) continue;
      return probe.found({
        summary: `The response holds the system's ${file.path}, and not when the path leads to a file that does not exist`,
        exhibits: [
          { response: probed.response, excerpt: line },
          { response: control.response },
          { response: repeat.response, excerpt: line },
        ],
      });
    }
    return undefined;
  },
};

/** Every input gets the plain payload. The filter bypasses are for those that seem to name a file. */
function traversalsFor({ name, value }: InsertionPoint): Traversal[] {
  const up =
    (step: string, start = '') =>
    (path: string) =>
      start + step.repeat(DEPTH) + path;
  const plain = { file: UNIX, to: up('../') };
  if (!seemsAFile({ name, value })) return [plain];

  const folder = value.slice(0, value.lastIndexOf('/') + 1);
  const unix = [
    (path: string) => `/${path}`,
    up('....//'),
    up('..%2f'),
    ...(folder ? [up('../', folder)] : []),
  ];
  return [plain, ...unix.map((to) => ({ file: UNIX, to })), { file: WINDOWS, to: up('..\\') }];
}

function seemsAFile({ name, value }: Pick<InsertionPoint, 'name' | 'value'>): boolean {
  return NAMES_A_FILE.test(name.replace(/^path segment/, '')) || /[/\\]|\.[a-z]{2,4}$/i.test(value);
}
