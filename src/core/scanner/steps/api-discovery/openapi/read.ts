import { isRecord } from '../../../../shared/support/objects.js';
import { listSome, plural, truncate } from '../../../../shared/support/text.js';
import { ACCEPT_JSON } from '../../../web/api/fetch.js';
import { type Entries, listOf, recordOf, textOf } from '../../../web/api/json.js';
import type { ApiOperation } from '../../../web/api/operation.js';
import { templateOf } from '../../../web/requests/request-template.js';
import { actionSignOf, saysItReads } from '../action-signs.js';
import { BOUNDS } from '../bounds.js';
import type { ApiEndpoints } from '../publish.js';
import { bodyOfContent, bodyOfParameters } from './body.js';
import type { Bundle } from './bundle.js';
import { linksOf } from './links.js';
import { fillParameters } from './parameters.js';
import { References } from './references.js';
import { Sampler } from './sampler.js';
import { carrierOf, keyCarriersOf, schemesOf } from './security.js';
import { serversOf } from './servers.js';

/** Marks a description that was made from a collection, whose requests each name their real server. */
export const RECORDED_SERVERS = 'x-parapet-recorded-servers';

export const METHODS = ['get', 'head', 'options', 'post', 'put', 'patch', 'delete'];
const PLACES: readonly unknown[] = ['path', 'query', 'header', 'cookie', 'body', 'formData'];

export interface Placement {
  /** Where the description is served, or the root of the target for a file. */
  home: URL;
  foundOn: string | null;
  /** Gives the base URL to use, from those that the description names. */
  chooseBase(servers: readonly URL[]): URL;
}

/** Keeps the base path of the first server, on another origin. */
export function rebased(servers: readonly URL[], origin: string): URL {
  const server = servers.find((each) => each.origin === origin) ?? servers[0];
  return new URL(origin + (server?.pathname ?? '/'));
}

/** The operations of a Swagger 2 or OpenAPI 3 description, with sample values. */
export function readOpenApi(bundle: Bundle, placement: Placement): ApiEndpoints {
  return new OpenApiReader(bundle, placement).read();
}

class OpenApiReader {
  private readonly document: Entries;
  private readonly ids = new Map<unknown, string>();
  private readonly references: References;
  private readonly sampler: Sampler;
  private readonly keyCarriers: Set<string>;
  private readonly unusable: string[] = [];
  private readonly misplaced = new Set<string>();

  constructor(
    bundle: Bundle,
    private readonly placement: Placement,
  ) {
    this.references = new References(bundle);
    this.document = bundle.main;
    this.sampler = new Sampler(this.references);
    this.keyCarriers = keyCarriersOf(this.document, this.references);
  }

  read(): ApiEndpoints {
    const declared = Object.entries(this.references.resolve(this.document.paths))
      .filter(([template]) => !template.startsWith('x-'))
      .flatMap(([template, node]) => {
        const item = this.references.resolve(node);
        return METHODS.filter((method) => isRecord(item[method])).map((method) => ({
          template,
          item,
          method,
        }));
      });
    for (const { template, item, method } of declared)
      this.ids.set(this.references.resolve(item[method]).operationId, `${method.toUpperCase()} ${template}`);
    const isBlanket =
      declared.filter(({ method }) => method === 'get').length > BOUNDS.readsOfSmallApi &&
      declared.every(({ item, method }) => this.references.resolve(item[method]).security === undefined);
    const endpoints = declared
      .slice(0, BOUNDS.operations)
      .flatMap(({ template, item, method }) => this.endpointOf(template, item, method) ?? [])
      .map((endpoint) => (isBlanket ? { ...endpoint, isBlanket } : endpoint));

    const omissions: string[] = [];
    const unresolved = [...this.references.unresolved].map((reference) => truncate(reference, 80));
    if (declared.length > BOUNDS.operations) {
      omissions.push(`only the first ${plural(BOUNDS.operations, 'operation')} are read`);
    }
    if (unresolved.length > 0) {
      omissions.push(
        `a $ref leads to nothing in the description, in its folder or in scope: ${listSome(unresolved, 3)}`,
      );
    }
    if (this.unusable.length > 0)
      omissions.push(`no usable URL can be made for ${listSome(this.unusable, 3)}`);
    if (this.misplaced.size > 0) {
      omissions.push(`a parameter has no valid "in": ${listSome([...this.misplaced], 3)}`);
    }
    if (this.sampler.isExhausted) omissions.push('its schemas are too large to be read in full');
    return { endpoints, omissions };
  }

  private endpointOf(template: string, item: Entries, key: string): ApiOperation | undefined {
    const { document, placement, sampler } = this;
    const declared = this.references.resolve(item[key]);
    const method = key.toUpperCase();
    const parameters = this.parametersOf(item, declared);
    for (const { name } of parameters.filter((parameter) => !PLACES.includes(parameter.in))) {
      this.misplaced.add(truncate(`${name} of ${method} ${template}`, 80));
    }
    // A made-up key would take the place of the user's real one.
    const ordinary = parameters.filter((parameter) => !this.keyCarriers.has(carrierOf(parameter)));
    const base = placement.chooseBase(serversOf(document, item, declared, placement.home));
    const filled = fillParameters(base, template, ordinary, sampler);
    if (!filled) {
      this.unusable.push(`${method} ${truncate(template, 80)}`);
      return undefined;
    }

    const {
      body,
      mediaType,
      xmlBody = null,
    } = declared.requestBody
      ? bodyOfContent(recordOf(this.references.resolve(declared.requestBody).content), sampler)
      : bodyOfParameters(ordinary, declared.consumes ?? document.consumes, sampler);
    const takesBody = method !== 'GET' && method !== 'HEAD';
    const request = templateOf(method, filled.url, {
      pathInputs: filled.pathInputs,
      headers: {
        ...filled.headers,
        accept: ACCEPT_JSON,
        ...(mediaType ? { 'content-type': mediaType } : {}),
      },
      body: takesBody ? body : null,
    });
    const labels = {
      name: textOf(declared.operationId),
      summary: textOf(declared.summary ?? declared.description),
    };
    return {
      operation: {
        ...request,
        hazard: actionSignOf(request, labels) ?? null,
        ...(!takesBody && saysItReads(labels) ? { purpose: 'page' } : {}),
      },
      schemes: schemesOf(document, declared, parameters),
      foundOn: placement.foundOn,
      id: `${method} ${template}`,
      route: filled.route,
      path: filled.path,
      query: filled.query,
      xmlBody: takesBody ? xmlBody : null,
      links: linksOf(declared, this.ids, this.references),
    };
  }

  /** An operation's own parameter replaces its path's of the same name and place. */
  private parametersOf(item: Entries, operation: Entries): Entries[] {
    const all = [item, operation]
      .flatMap(({ parameters }) => listOf(parameters).slice(0, BOUNDS.parameters))
      .map((node) => this.references.resolve(node))
      .filter(({ name }) => typeof name === 'string' && name.length <= BOUNDS.textLength);
    return [
      ...new Map(all.map((parameter) => [`${textOf(parameter.in)} ${parameter.name}`, parameter])).values(),
    ];
  }
}
