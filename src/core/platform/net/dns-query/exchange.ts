import { randomInt } from 'node:crypto';
import type { DecodedPacket } from 'dns-packet';
import { NetError } from '../errors.js';
import { dial } from '../tcp.js';
import { Wire } from '../wire.js';
import { rcodeOf } from './answer.js';
import type { Channel, ChannelOptions } from './channel.js';
import { decodeReply, encodeQuery, IDS, type Question } from './message.js';

/** Asks again without EDNS where the server does not know it, and over TCP where the answer is too long. */
export async function exchange(
  channel: Channel,
  question: Question,
  signal: AbortSignal,
): Promise<DecodedPacket> {
  const reply = await channel.exchange(question, signal);
  if (rcodeOf(reply) === 'FORMERR' && !question.isPlain)
    return exchange(channel, { ...question, isPlain: true }, signal);
  return reply.flag_tc ? overTcp(channel.options, question, signal) : reply;
}

async function overTcp(
  { address, port, timeoutMs, pace, count }: ChannelOptions,
  question: Question,
  signal: AbortSignal,
): Promise<DecodedPacket> {
  await pace?.(signal);
  count();
  const wire = new Wire(await dial(address, port, timeoutMs, signal), address, 0, signal);
  try {
    const query = encodeQuery(randomInt(IDS), question);
    wire.write(Buffer.concat([Buffer.of(query.length >> 8, query.length & 0xff), query]));
    const isWhole = (data: Buffer): boolean => data.length >= 2 && data.length >= 2 + data.readUInt16BE(0);
    const { data, end } = await wire.read(isWhole, timeoutMs);
    const reply = end === 'complete' ? decodeReply(data.subarray(2), question) : undefined;
    if (!reply || reply.flag_tc) throw new NetError('protocol', 'Its answer over TCP was not whole');
    return reply;
  } finally {
    wire.close();
  }
}
