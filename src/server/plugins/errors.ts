import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { DatabaseLostError } from '../../core/platform/store/outage.js';
import { ERROR_STATUSES, type ErrorBody } from '../../core/shared/contracts/api/index.js';
import { describeError, ParapetError } from '../../core/shared/support/errors.js';

/** Every failure is an `ErrorBody`. Internal errors are logged, and not sent to the client. */
export function answerError(error: FastifyError, request: FastifyRequest, reply: FastifyReply): FastifyReply {
  if (error instanceof ParapetError) return sendError(reply, describeError(error));
  if (error instanceof DatabaseLostError)
    return sendError(reply, {
      code: 'unavailable',
      message: 'The database cannot be reached. Try again shortly.',
    });
  if (error.statusCode === 413)
    return sendError(reply, { code: 'too_large', message: 'The request is too large.' });
  if (error.statusCode && error.statusCode < 500) {
    return sendError(reply, { code: 'invalid', message: error.message }, error.statusCode);
  }
  if (!reply.raw.destroyed) request.log.error({ err: error }, 'A request failed');
  return sendError(reply, {
    code: 'internal',
    message: `An unexpected error occurred (request ${request.id}).`,
  });
}

export function answerNotFound(_: FastifyRequest, reply: FastifyReply): FastifyReply {
  return sendError(reply, { code: 'not_found', message: 'There is no such path. See /api/v1/openapi.json.' });
}

function sendError(
  reply: FastifyReply,
  error: ErrorBody['error'],
  status: number = ERROR_STATUSES[error.code],
): FastifyReply {
  if (error.retry_after !== undefined) reply.header('retry-after', error.retry_after);
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  return reply.removeHeader('content-disposition').code(status).type('application/json').send({ error });
}
