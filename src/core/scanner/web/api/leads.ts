import * as z from 'zod';
import { requestTemplateSchema } from '../requests/request-template.js';

export const endpointSchema = z.object({
  operation: requestTemplateSchema,
  /** The schemes of authentication that its description asks for. Empty where an anonymous user may call it. */
  schemes: z.array(z.string()),
  /** A large description asks for them once for all its operations, and so says little of any one. */
  isBlanket: z.boolean().optional(),
  /** The URL of its description. Null for a file. */
  foundOn: z.string().nullable(),
});
export type Endpoint = z.infer<typeof endpointSchema>;

export const graphqlServiceSchema = z.object({ url: z.string(), method: z.enum(['GET', 'POST']) });
export type GraphqlService = z.infer<typeof graphqlServiceSchema>;

declare module '../../engine/step.js' {
  interface LeadKinds {
    /** An operation whose description asks for authentication. */
    secured_operation: Endpoint;
    /** An OpenAPI description that a target serves. */
    served_description: { url: string };
    /** A GraphQL service, whether or not it describes itself. */
    graphql_service: GraphqlService;
  }
}
