import { randomInt } from 'node:crypto';
import type { DecodedPacket } from 'dns-packet';
import { BufferedSocket } from '../buffered-socket.js';
import { NetError } from '../errors.js';
import { dial } from '../tcp.js';
import { rcodeOf } from './answer.js';
import type { Channel, ChannelOptions } from './channel.js';
import { decodeResponse, encodeQuery, IDS, type Question } from './message.js';

/** Asks again without EDNS where the server does not know it, and over TCP where the answer is too long. */
export async function exchange(
  channel: Channel,
  question: Question,
  signal: AbortSignal,
): Promise<DecodedPacket> {
  const response = await channel.exchange(question, signal);
  if (rcodeOf(response) === 'FORMERR' && !question.isPlain)
    return exchange(channel, { ...question, isPlain: true }, signal);
  return response.flag_tc ? overTcp(channel.options, question, signal) : response;
}

async function overTcp(
  { address, port, timeoutMs, pace, count }: ChannelOptions,
  question: Question,
  signal: AbortSignal,
): Promise<DecodedPacket> {
  await pace?.(signal);
  count();
  const socket = new BufferedSocket(await dial(address, port, timeoutMs, signal), address, 0, signal);
  try {
    const query = encodeQuery(randomInt(IDS), question);
    socket.write(Buffer.concat([Buffer.of(query.length >> 8, query.length & 0xff), query]));
    const isWhole = (data: Buffer): boolean => data.length >= 2 && data.length >= 2 + data.readUInt16BE(0);
    const { data, end } = await socket.read(isWhole, timeoutMs);
    const response = end === 'complete' ? decodeResponse(data.subarray(2), question) : undefined;
    if (!response || response.flag_tc) throw new NetError('protocol', 'Its answer over TCP was not whole');
    return response;
  } finally {
    socket.close();
  }
}
