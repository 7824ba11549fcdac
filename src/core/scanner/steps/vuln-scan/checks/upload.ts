import { headerValues, mediaTypeOf } from '../../../../platform/net/http-message.js';
import type { Severity } from '../../../../shared/contracts/finding.js';
import { newMarker, newProduct } from '../../../web/pages/marker.js';
import {
  type InputCheck,
  type Probe,
  type ProbeResponse,
  probeResponseOf,
  showing,
} from '../../../web/probing/probe.js';
import { Inconclusive } from '../../../web/probing/run-checks.js';
import { isReadable, sendTemplate } from '../../../web/probing/sender.js';
import { isAlike } from '../../../web/probing/words.js';
import type { InsertionPoint } from '../../../web/requests/insertion-points.js';
import { fieldsOf, withFields } from '../../../web/requests/request-template.js';

const MAX_PLACES_TRIED = 8;
const USUAL_FOLDERS = ['uploads/', '/uploads/', 'upload/', '/files/'];
const PATH = /[\w./:%~?=&@+-]{3,500}/g;
const RENDERED = ['text/html', 'application/xhtml+xml', 'image/svg+xml'];

/** Each is what it says it is, and holds nothing but a marker and at most a multiplication. */
interface Kind {
  extension: string;
  mediaType: string;
  write(marker: string, sum: string): string;
  /** In the headers or the path of a site that may run it. */
  stack?: RegExp;
}

const php = (extension: string): Kind => ({
  extension,
  mediaType: 'application/x-httpd-php',
  write: (marker, sum) => `${marker} <?php echo ${sum}; ?>`,
  stack: /php|apache\/|nginx/i,
});
const page = (extension: string, stack: RegExp): Kind => ({
  extension,
  mediaType: 'text/plain',
  write: (marker, sum) => `${marker} <%= ${sum} %>`,
  stack,
});

const KINDS: readonly Kind[] = [
  php('php'),
  php('phtml'),
  page('jsp', /\.(?:jsp|do|action)\b|jsessionid|servlet|tomcat|coyote|jetty/i),
  page('aspx', /\.as[ph]x\b|asp\.?net|microsoft-iis/i),
  { extension: 'html', mediaType: 'text/html', write: (marker) => `<!doctype html><p>${marker}</p>` },
  {
    extension: 'svg',
    mediaType: 'image/svg+xml',
    write: (marker) => `<svg xmlns="http://www.w3.org/2000/svg"><text>${marker}</text></svg>`,
  },
];

interface Upload {
  name: string;
  marker: string;
  result: string;
  sent: ProbeResponse;
  /** The response that holds the file. */
  served?: ProbeResponse;
}

export const unrestrictedUpload: InputCheck = {
  id: 'unrestricted-upload',
  title: 'Unrestricted file upload',
  description:
    "This form takes a script or a web page, and the site serves it as one. An attacker's file then runs on the server, or in a visitor's browser in the site's name.",
  severity: 'critical',
  cwe: [434],
  remediation:
    'Accept only a fixed list of types, and give each file a name and an extension of your own. Keep uploads outside the web root, and serve them as attachments or from another domain.',
  topics: ['application'],
  fix: {
    action: 'Restrict what can be uploaded, and how it is served',
    advice: {
      nginx:
        'in a "location ^~" block for the upload folder, pass nothing to FastCGI, and add_header Content-Disposition attachment.',
      apache:
        'for the upload folder, set "SetHandler default-handler", "AllowOverride None" and "Header set Content-Disposition attachment".',
      express:
        'give multer a fileFilter and names of your own, and send files with res.download(), not from express.static().',
      php: "check the type with finfo_file(), never by the client's name or type, and move_uploaded_file() to a name of your own outside the web root.",
      django: 'add a FileExtensionValidator, and serve MEDIA_ROOT from another domain.',
      java: 'store files outside the web application under names of your own, and send them with Content-Disposition: attachment.',
      aspnet:
        'store files outside wwwroot under Path.GetRandomFileName(), and return them with File(stream, type, downloadName).',
    },
  },
  imported: { title: [/^(?:unrestricted|arbitrary) file upload\b/i], rank: 11, cwe: [434] },
  accepts: (input) => input.in === 'file',
  isFixedByRefusal: true,

  async run(input, probe) {
    const baseline = await probe.baseline();
    const signs = `${input.operation.url} ${JSON.stringify(baseline.response.headers)}`;
    let isLost = false;
    for (const kind of KINDS.filter(({ stack }) => stack?.test(signs) ?? true)) {
      const first = await upload(kind, input, probe);
      const severity = severityOf(first);
      isLost ||= !first.served && isAlike(first.sent, baseline, `${first.name} ${input.value} png`);
      if (!first.served || !severity) continue;

      const repeat = await upload(kind, input, probe);
      const control = await probe.get(
        first.served.response.url.href.replace(/[^/=]*$/, `${newMarker()}.${kind.extension}`),
      );
      if (!repeat.served || severityOf(repeat) !== severity || control.text.includes(first.marker)) continue;
      const did =
        severity === 'critical'
          ? 'ran it, and worked out its multiplication'
          : 'serves it as a page of its own';
      return probe.found({
        summary: `The site took ${first.name} and ${did}. So it did with ${repeat.name}. Both are still there: remove them`,
        exhibits: [
          showing(first.sent, first.name),
          showing(first.served, first.marker),
          showing(control),
          showing(repeat.served, repeat.marker),
        ],
        severity,
      });
    }
    if (isLost && baseline.response.status < 400) {
      const reason =
        'A script or a page was taken as a picture is, but the scan could not find where it is served';
      throw new Inconclusive(reason, 'skipped');
    }
    return undefined;
  },
};

async function upload(
  { extension, mediaType, write }: Kind,
  input: InsertionPoint,
  probe: Probe,
): Promise<Upload> {
  const { operation: original, at } = input;
  const { unit } = probe;
  // The content has a marker of its own, since a page may repeat the name.
  const [name, marker, { sum, result }] = [`${newMarker()}.${extension}`, newMarker(), newProduct()];
  const content = { mediaType, base64: Buffer.from(write(marker, sum)).toString('base64') };
  const fields = fieldsOf(original).map((field, index) =>
    index === at[0] ? { ...field, value: name, content } : field,
  );
  const response = await sendTemplate(withFields(original, fields), unit, { original, follows: true });
  const sent = probeResponseOf(response, unit);

  for await (const url of placesOf(name, sent, input, probe)) {
    const served = probeResponseOf(await unit.http.send({ url }, { isControl: true }), unit);
    if (
      served.response.status === 200 &&
      served.text.trimStart().startsWith(write(marker, '').split(marker)[0] + marker)
    )
      return { name, marker, result, sent, served };
  }
  return { name, marker, result, sent };
}

/** Where the file may be: what the response or the form's page names, then beside the picture, then the usual folders. */
async function* placesOf(
  name: string,
  sent: ProbeResponse,
  input: InsertionPoint,
  probe: Probe,
): AsyncGenerator<URL> {
  const { formOn } = input.operation;
  const baseline = await probe.baseline();
  const [stem = '', extension = ''] = name.split('.');
  const pathsIn = ({ response, text }: ProbeResponse): string[] =>
    `${headerValues(response, 'location')} ${text.replaceAll('\\/', '/').replaceAll('&amp;', '&')}`.match(
      PATH,
    ) ?? [];
  const known = new Set(pathsIn(baseline));
  // A file may have been given a new name.
  const isOurs = (path: string): boolean =>
    path.includes(stem) || (path.endsWith(`.${extension}`) && !known.has(path));

  const tried = new Set<string>();
  const fresh = (paths: readonly string[], { response }: ProbeResponse): URL[] =>
    paths.flatMap((path) => {
      const url = URL.parse(path.replace(/[.:]$/, ''), response.url.href);
      const isNew =
        url?.origin === response.url.origin && !tried.has(url.href) && tried.size < MAX_PLACES_TRIED;
      return url && isNew && isReadable(url, probe.unit) && tried.add(url.href) ? [url] : [];
    });

  if (sent.response.status >= 400) return;
  const named = pathsIn(sent)
    .filter(isOurs)
    .sort((a, b) => Number(b.includes(stem)) - Number(a.includes(stem)));
  yield* fresh(named.slice(0, 3), sent);
  const picture = `${input.value}.png`;
  const ofPicture = [...known].filter((path) => path.includes(picture));
  yield* fresh(
    ofPicture.slice(0, 1).map((path) => path.replace(picture, name)),
    baseline,
  );
  if (formOn !== null) {
    const form = probeResponseOf(
      await probe.unit.http.send({ url: new URL(formOn) }, { isControl: true }),
      probe.unit,
    );
    yield* fresh(
      pathsIn(form)
        .filter((path) => path.includes(stem))
        .slice(0, 2),
      form,
    );
  }
  yield* fresh(
    USUAL_FOLDERS.map((folder) => folder + name),
    sent,
  );
}

/** Undefined for a file that is served harmlessly: as text, as a download, or under a policy that lets no script run. */
function severityOf({ served, result }: Upload): Severity | undefined {
  if (!served) return undefined;
  if (served.text.includes(result)) return 'critical';
  const { response } = served;
  const isDownload = /^\s*attachment/i.test(headerValues(response, 'content-disposition').join());
  const policy = headerValues(response, 'content-security-policy').join(';');
  const scripts = /script-src\s[^;]*/.exec(policy)?.[0] ?? /default-src\s[^;]*/.exec(policy)?.[0];
  const isConfined =
    /\bsandbox\b(?![^;]*allow-scripts)/.test(policy) ||
    (scripts !== undefined && !/'(?:unsafe-inline|self)'|\*/.test(scripts));
  return RENDERED.includes(mediaTypeOf(response) ?? '') && !isDownload && !isConfined ? 'high' : undefined;
}
