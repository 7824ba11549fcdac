import { NetError } from '../../../../platform/net/errors.js';
import { isRecord } from '../../../../shared/support/objects.js';
import type { Unit } from '../../../engine/step.js';
import { givenValue } from '../../../web/api/given-values.js';
import { graphqlTemplate } from '../../../web/api/graphql-request.js';
import { type Json, parseJson, recordOf } from '../../../web/api/json.js';
import type { Endpoint } from '../../../web/api/leads.js';
import type { ApiParameter } from '../../../web/api/operation.js';
import { fieldsFor, subjectOf } from '../../../web/api/records.js';
import { SeenValues } from '../../../web/api/seen-values.js';
import { requestOf } from '../../../web/requests/request-of.js';
import type { GraphQuery } from './queries.js';

const MAX_LISTS_ASKED = 30;

/** Gives the queries that need a key one from the service's own lists, or from the user. */
export async function withRealVariables(queries: readonly GraphQuery[], unit: Unit): Promise<Endpoint[]> {
  const seen = new SeenValues();
  const wanted = new Set(
    queries.flatMap((query) => query.required.flatMap((name) => subjectsOf(query, name))),
  );
  const lists = queries.filter(
    ({ field, required, operation }) =>
      required.length === 0 && !operation.hazard && wanted.has(subjectOf(field)),
  );
  for (const { field, service, query } of lists.slice(0, MAX_LISTS_ASKED)) {
    try {
      const response = await unit.http.send(requestOf(graphqlTemplate(service, query, {})));
      const result = recordOf(recordOf(parseJson(response.body.toString())).data)[field] as Json | undefined;
      seen.addResponse(result ?? null, { route: field, path: [] }, [field], response.url);
    } catch (error) {
      if (!(error instanceof NetError)) throw error;
    }
  }

  return queries.map((one) => {
    const entries = Object.entries(one.variables).map(([variable, sample]): [string, Json] => {
      const name = variable.slice(one.field.length + 1);
      if (Array.isArray(sample) || isRecord(sample) || typeof sample === 'boolean') return [variable, sample];
      const type = typeof sample === 'number' ? 'number' : 'text';
      const parameter: ApiParameter = { name, sample: '', source: 'made-up', type };
      const records = (one.required.includes(name) ? subjectsOf(one, name) : []).flatMap((word) =>
        seen.listsOf(word),
      );
      const record = records[0]?.records[0];
      const value =
        givenValue(unit.plan.apiValues, name, one.field) ??
        record?.get(fieldsFor(parameter, record)[0] ?? '');
      return [variable, value === undefined ? sample : type === 'number' ? Number(value) : value];
    });
    const template = graphqlTemplate(one.service, one.query, Object.fromEntries(entries));
    return { operation: { ...template, hazard: one.operation.hazard }, schemes: [], foundOn: one.foundOn };
  });
}

/** `orders(customerId:)` names a customer, and `getBookById(id:)` a book. */
function subjectsOf({ field }: GraphQuery, argument: string): string[] {
  return [
    subjectOf(argument),
    subjectOf(field.replace(/^(?:get|find)(?=[A-Z_])|_?[bB]y[A-Z_].*$/g, '')),
  ].filter(Boolean);
}
